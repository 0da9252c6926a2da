apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: gke-nccl-tcpxo
transitions:
  - from: "<1.0.0"
    to: "1.0.0"
    verdict: manual
    summary: >-
      Both DaemonSets keep their names and selectors but get new pod templates, so the NCCL plugin (v1.0.15) is installed
      again on every A3 Mega node.
    disruption: TCPXO jobs must finish first, and none can start until the installer has run.
    requires:
      - description: No TCPXO job is running.
        group: ""
        kind: Pod
        where:
          - {field: 'metadata.annotations["devices.gke.io/container.tcpxo-daemon"]', present: true}
          - {field: status.phase, in: [Running]}
        absent: true
    stepsByDeployer:
      - deployers: [helm, helmfile]
        steps:
          - &check-plugin
            id: check-plugin
            description: >-
              Read the plugin's tag in `kubectl {{kubectlContext}} get daemonset nccl-tcpxo-installer -n {{namespace}}
              -o yaml`. If it is not v1.0.15, change your jobs' tcpxo-daemon sidecar to v1.0.21 along with this upgrade.
            reason: Google releases the plugin and the sidecar in pairs.
          - &finish-jobs
            id: finish-jobs
            description: Let TCPXO jobs finish, and start none until the last step is done.
            reason: >-
              The installer overwrites libraries that running jobs have loaded, and a pod that starts while the injector
              is down gets no devices.
          - id: release-daemonsets
            description: >-
              Run `kubectl {{kubectlContext}} delete daemonset nccl-tcpxo-installer device-injector -n {{namespace}}
              --cascade=orphan`.
            reason: >-
              Helm refuses to install over objects that kubectl applied. The pods stay until the new DaemonSets roll
              them.
          - &deploy
            id: deploy
            description: >-
              Deploy gke-nccl-tcpxo from the new bundle, then run `kubectl {{kubectlContext}} rollout status
              daemonset/nccl-tcpxo-installer daemonset/device-injector -n {{namespace}}`.
            reason: An installer pod is ready only once its node is prepared.
      - steps: [*check-plugin, *finish-jobs, *deploy]
    references:
      - https://github.com/GoogleCloudPlatform/container-engine-accelerators/blob/992db81257553607f1477945f1b3219632991829/gpudirect-tcpxo/README.md
