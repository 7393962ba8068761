"use strict";module.exports=require("../dist/engine-3GRY5YFL.cjs")["dist/app-hooks-dispatch-call"]();
