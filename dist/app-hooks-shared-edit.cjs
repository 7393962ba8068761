"use strict";module.exports=require("../dist/engine-HQXMH263.cjs")["dist/app-hooks-shared-edit"]();
