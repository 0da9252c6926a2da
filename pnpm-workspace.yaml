packages:
  - packages/*
  - tools
  - examples/*

engineStrict: true
verifyDepsBeforeRun: install
allowBuilds:
  esbuild: false

# The newest releases that run on Node 20.
catalog:
  "@kubernetes/client-node": 1.4.0
  "@oclif/core": 4.14.0
  "@types/js-yaml": ^4.0.9
  "@types/semver": ^7.7.0
  ajv: 8.21.0
  js-yaml: 4.3.3
  re2js: 2.12.0
  rolldown: 1.6.0
  semver: 7.8.6
  typebox: 1.4.9
  yaml: 2.9.1
