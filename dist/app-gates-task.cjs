"use strict";module.exports=require("../dist/engine-HQXMH263.cjs")["dist/app-gates-task"]();
