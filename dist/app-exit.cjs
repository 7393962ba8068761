"use strict";module.exports=require("../dist/engine-F7ZUXC5Z.cjs")["dist/app-exit"]();
