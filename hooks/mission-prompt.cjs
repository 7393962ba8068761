#!/usr/bin/env node
"use strict";if((([a,b])=>(a-20||b-17)<0)(process.versions.node.split(".")))return require("../dist/old-node.cjs").refuse("hooks/mission-prompt.cjs");require("../dist/code-cache.cjs");module.exports=require("../dist/engine-HQXMH263.cjs")["hooks/mission-prompt"]();
