// Stands in for the polyfill that node-fetch keeps for Node 8: 300 KB of tables, loaded by every run that reads a cluster.
module.exports = { URL };
