#!/usr/bin/env node
"use strict";require("../dist/code-cache.cjs");module.exports=require("../dist/engine-C5HICQG6.cjs")["hooks/mission-prompt"]();
