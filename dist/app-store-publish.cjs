"use strict";module.exports=require("../dist/engine-LZKVBTFB.cjs")["dist/app-store-publish"]();
