"use strict";module.exports=require("../dist/engine-M43IDNZA.cjs")["dist/app-gates-handoff"]();
