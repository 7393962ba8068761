"use strict";module.exports=require("../dist/engine-M7RWOZ3P.cjs")["dist/app-session-find-project"]();
