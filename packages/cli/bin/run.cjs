#!/usr/bin/env node
require('./code-cache.cjs').enableCodeCache();
require('../dist/main.cjs').main(__dirname);
