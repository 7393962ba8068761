"use strict";module.exports=require("../dist/engine-AAEDSZUZ.cjs")["dist/app-real-ports"]();
