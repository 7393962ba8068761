"use strict";module.exports=require("../dist/engine-APQKDYDZ.cjs")["dist/app-workspace-formatting"]();
