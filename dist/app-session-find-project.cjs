"use strict";module.exports=require("../dist/engine-EWO27C7C.cjs")["dist/app-session-find-project"]();
