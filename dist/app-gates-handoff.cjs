"use strict";module.exports=require("../dist/engine-ZS6MDUVD.cjs")["dist/app-gates-handoff"]();
