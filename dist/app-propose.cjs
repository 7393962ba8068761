"use strict";module.exports=require("../dist/engine-LLWRJUVK.cjs")["dist/app-propose"]();
