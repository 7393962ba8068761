"use strict";module.exports=require("../dist/engine-AOCWNUBT.cjs")["dist/app-propose"]();
