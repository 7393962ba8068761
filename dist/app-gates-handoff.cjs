"use strict";module.exports=require("../dist/engine-A4PGRT7E.cjs")["dist/app-gates-handoff"]();
