"use strict";module.exports=require("../dist/engine-FOH6GEAD.cjs")["dist/app-hooks-shared-edit"]();
