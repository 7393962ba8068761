#!/usr/bin/env node
"use strict";module.exports=require("../dist/engine-FSEPO2M7.cjs")["dist/resident"]();
