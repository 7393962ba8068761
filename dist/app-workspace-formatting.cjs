"use strict";module.exports=require("../dist/engine-GTSGC7MY.cjs")["dist/app-workspace-formatting"]();
