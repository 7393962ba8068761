"use strict";module.exports=require("../dist/engine-EUUNMC2Z.cjs")["dist/app-gates-handoff"]();
