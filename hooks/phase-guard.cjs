#!/usr/bin/env node
"use strict";require("../dist/code-cache.cjs");var r=require("../dist/chunk-NOYONH2O.cjs"),o=require("../dist/chunk-3CYU3JC3.cjs"),e=require("../dist/chunk-O47DL25K.cjs"),m=require("../dist/chunk-ZM6ZVE3V.cjs");(0,r.e)({guards:!0,events:{PreToolUse:r.d}});
