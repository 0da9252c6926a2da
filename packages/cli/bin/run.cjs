#!/usr/bin/env node
require('./code-cache.cjs').enableCodeCache();
require('../dist/index.cjs').main(__dirname);
