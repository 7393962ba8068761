#!/usr/bin/env node
"use strict";module.exports=require("../dist/engine-XYEZ6CLN.cjs")["dist/mission"]();
