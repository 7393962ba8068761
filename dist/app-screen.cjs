"use strict";module.exports=require("../dist/engine-M2SBUSUK.cjs")["dist/app-screen"]();
