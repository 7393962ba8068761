"use strict";module.exports=require("../dist/engine-FSEPO2M7.cjs")["dist/app-screen"]();
