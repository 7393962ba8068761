"use strict";module.exports=require("../dist/engine-36SQZT3K.cjs")["dist/app-hooks-dispatch-call"]();
