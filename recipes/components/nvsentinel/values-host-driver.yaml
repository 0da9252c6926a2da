# With no driver pod to find, the labeler would leave the metadata collector and syslog monitor without nodes.
labeler:
  assumeDriverInstalled: true
