"use strict";module.exports=require("../dist/engine-O5VQLMGK.cjs")["dist/app-hooks-plan-write"]();
