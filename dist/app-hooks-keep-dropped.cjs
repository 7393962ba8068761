"use strict";module.exports=require("../dist/engine-LPA4IQPN.cjs")["dist/app-hooks-keep-dropped"]();
