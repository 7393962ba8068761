"use strict";module.exports=require("../dist/engine-T4FSRRLB.cjs")["dist/app-task-gate"]();
