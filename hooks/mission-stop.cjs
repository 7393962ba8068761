#!/usr/bin/env node
"use strict";require("../dist/code-cache.cjs");module.exports=require("../dist/engine-T4FSRRLB.cjs")["hooks/mission-stop"]();
