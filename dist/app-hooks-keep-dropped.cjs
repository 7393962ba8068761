"use strict";module.exports=require("../dist/engine-IVW3KXDG.cjs")["dist/app-hooks-keep-dropped"]();
