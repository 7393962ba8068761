"use strict";module.exports=require("../dist/engine-HB5PEYTH.cjs")["dist/app-slow-gate"]();
