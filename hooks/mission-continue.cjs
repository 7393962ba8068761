#!/usr/bin/env node
"use strict";require("../dist/code-cache.cjs");module.exports=require("../dist/engine-XYEZ6CLN.cjs")["hooks/mission-continue"]();
