controllerManager:
  manager:
    env:
      # Container-Optimized OS mounts /var without exec, and resets /etc at every boot.
      copyDirRoot: /etc/skyhook
      reapplyOnReboot: "true"
