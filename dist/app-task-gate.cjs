"use strict";module.exports=require("../dist/engine-W3XW52IL.cjs")["dist/app-task-gate"]();
