"use strict";module.exports=require("../dist/engine-7OAFGH3U.cjs")["dist/app-persons-work"]();
