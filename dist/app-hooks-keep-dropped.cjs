"use strict";module.exports=require("../dist/engine-SUSMLZQR.cjs")["dist/app-hooks-keep-dropped"]();
