#!/usr/bin/env node
"use strict";require("../dist/code-cache.cjs");module.exports=require("../dist/engine-FSEPO2M7.cjs")["hooks/mission-precompact"]();
