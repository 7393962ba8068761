"use strict";module.exports=require("../dist/engine-GN7JCV5U.cjs")["dist/app-hooks-shared-edit"]();
