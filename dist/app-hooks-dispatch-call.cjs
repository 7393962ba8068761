"use strict";module.exports=require("../dist/engine-LDI7FUGL.cjs")["dist/app-hooks-dispatch-call"]();
