"use strict";module.exports=require("../dist/engine-3AY55MRJ.cjs")["dist/app-commands-exit"]();
