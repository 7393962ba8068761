"use strict";module.exports=require("../dist/engine-DTC4W4XL.cjs")["dist/app-task-gate"]();
