# Google installs the driver, in the one place on a GKE node that is writable, executable and kept across reboots.
driver:
  enabled: false
gdrcopy:
  enabled: false
hostPaths:
  driverInstallDir: /home/kubernetes/bin/nvidia
toolkit:
  installDir: /home/kubernetes/bin/nvidia
  env:
    # From GKE 1.33 the toolkit otherwise writes a containerd configuration that stops pods from starting.
    - {name: RUNTIME_CONFIG_SOURCE, value: file}
    # Repeated from values.yaml, since a list replaces.
    - {name: ACCEPT_NVIDIA_VISIBLE_DEVICES_ENVVAR_WHEN_UNPRIVILEGED, value: "false"}
