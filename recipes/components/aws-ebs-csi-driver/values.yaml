node:
  enableWindows: false
  tolerateAllTaints: true
