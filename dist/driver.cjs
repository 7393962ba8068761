#!/usr/bin/env node
"use strict";if((([a,b])=>(a-20||b-17)<0)(process.versions.node.split(".")))return require("../dist/old-node.cjs").refuse("dist/driver.cjs");module.exports=require("../dist/engine-HQXMH263.cjs")["dist/driver"]();
