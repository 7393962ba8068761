"use strict";module.exports=require("../dist/engine-YELK47NO.cjs")["dist/app-gates-task"]();
