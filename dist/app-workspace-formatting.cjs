"use strict";module.exports=require("../dist/engine-VCFWFAZT.cjs")["dist/app-workspace-formatting"]();
