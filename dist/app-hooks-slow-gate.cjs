"use strict";module.exports=require("../dist/engine-XGDDUEEM.cjs")["dist/app-hooks-slow-gate"]();
