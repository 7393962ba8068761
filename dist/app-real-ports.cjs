"use strict";module.exports=require("../dist/engine-ATDIEWT7.cjs")["dist/app-real-ports"]();
