"use strict";module.exports=require("../dist/engine-DCBWREAM.cjs")["dist/app-session-find-project"]();
