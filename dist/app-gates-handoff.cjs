"use strict";module.exports=require("../dist/engine-XGDDUEEM.cjs")["dist/app-gates-handoff"]();
