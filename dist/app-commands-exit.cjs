"use strict";module.exports=require("../dist/engine-WIMINVQB.cjs")["dist/app-commands-exit"]();
