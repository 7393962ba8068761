"use strict";module.exports=require("../dist/engine-4TWA45FJ.cjs")["dist/app-hooks-screen"]();
