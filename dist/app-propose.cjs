"use strict";module.exports=require("../dist/engine-C5HICQG6.cjs")["dist/app-propose"]();
