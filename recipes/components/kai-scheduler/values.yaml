admission:
  # With CDI the default runtime serves GPU pods, so they need no RuntimeClass.
  gpuFractionRuntimeClassName: ""
