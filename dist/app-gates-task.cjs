"use strict";module.exports=require("../dist/engine-E2JV5W7Y.cjs")["dist/app-gates-task"]();
