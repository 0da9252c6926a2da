# Every component: where its chart is, which version we pin, and what "ready" means for it.
#
# A contract here is also applied to other tools' recipes (`aicr validate --hydrate`), so it requires only what every
# supported pin and values file has. Overlays require the rest. See docs/catalog.md.
apiVersion: aicr.run/v1
kind: ComponentRegistry
components:
  # GPUs

  - name: gpu-operator
    displayName: NVIDIA GPU Operator
    valueOverrideKeys: [gpuoperator]
    helm:
      defaultRepository: https://helm.ngc.nvidia.com/nvidia
      defaultChart: gpu-operator
      defaultVersion: v26.7.3
      defaultNamespace: gpu-operator
    ownsCRDs: true
    # The chart has a copy of the DRA driver's CRDs, which can be older than the driver's own.
    sharedCRDs:
      - owner: nvidia-dra-driver-gpu
        crds: [computedomains.resource.nvidia.com, computedomaincliques.resource.nvidia.com]
    crdUpgradeValue: operator.upgradeCRD
    olderValues:
      - {versions: "<26.7.3", file: components/gpu-operator/values-26.7.0.yaml}
    upgrades: {file: upgrades/gpu-operator.yaml}
    workloadNames: fixed
    contractEvidence: run
    evidenceNote: >-
      Rendered at v26.7.0; later changes come from the release notes. Tested on states that the operator (v25.10.1,
      v26.3.3, v26.7.0) wrote.
    readiness:
      namespace: gpu-operator
      selector: {}
      workloads:
        - {kind: Deployment, name: gpu-operator, minReplicas: 1}
        - {kind: DaemonSet, name: nvidia-operator-validator, condition: clusterPolicy.deployCR}
      # These two always exist, but run only on nodes that share GPUs through MPS, or that have MIG-capable GPUs.
      allowIdle: [nvidia-device-plugin-mps-control-daemon, nvidia-mig-manager]
      resources:
        - {group: nvidia.com, kind: NVIDIADriver, field: status.state, in: [ready], optional: true}
    crds: [clusterpolicies.nvidia.com]
    customChecks: [clusterPolicyReady]
    nodeScheduling:
      system:
        nodeSelectorPaths:
          - operator.nodeSelector
          - node-feature-discovery.master.nodeSelector
          - node-feature-discovery.gc.nodeSelector
        tolerationPaths:
          - operator.tolerations
          - node-feature-discovery.master.tolerations
          - node-feature-discovery.gc.tolerations
      accelerated:
        # The operator places its DaemonSets by its own node labels; the chart takes no selector for them.
        tolerationPaths: [daemonsets.tolerations, node-feature-discovery.worker.tolerations]
    images:
      chartVersions: ">=26.7.0 <=26.7.3"
      repositoryPaths:
        validator.repository: nvcr.io/nvidia
        operator.repository: nvcr.io/nvidia
        driver.repository: nvcr.io/nvidia
        driver.manager.repository: nvcr.io/nvidia/cloud-native
        toolkit.repository: nvcr.io/nvidia/k8s
        devicePlugin.repository: nvcr.io/nvidia
        dcgm.repository: nvcr.io/nvidia/cloud-native
        dcgmExporter.repository: nvcr.io/nvidia/k8s
        gfd.repository: nvcr.io/nvidia
        migManager.repository: nvcr.io/nvidia/cloud-native
        nodeStatusExporter.repository: nvcr.io/nvidia
        gds.repository: nvcr.io/nvidia/cloud-native
        gdrcopy.repository: nvcr.io/nvidia/cloud-native
        vgpuManager.driverManager.repository: nvcr.io/nvidia/cloud-native
        vgpuDeviceManager.repository: nvcr.io/nvidia/cloud-native
        vfioManager.repository: nvcr.io/nvidia/cloud-native
        vfioManager.driverManager.repository: nvcr.io/nvidia/cloud-native
        sandboxDevicePlugin.repository: nvcr.io/nvidia
        kataSandboxDevicePlugin.repository: nvcr.io/nvidia/cloud-native
        ccManager.repository: nvcr.io/nvidia/cloud-native
        draDriver.repository: nvcr.io/nvidia
        node-feature-discovery.image.repository: registry.k8s.io/nfd/node-feature-discovery
      pullSecretPaths:
        names:
          - validator.imagePullSecrets
          - operator.imagePullSecrets
          - driver.imagePullSecrets
          - toolkit.imagePullSecrets
          - devicePlugin.imagePullSecrets
          - dcgm.imagePullSecrets
          - dcgmExporter.imagePullSecrets
          - gfd.imagePullSecrets
          - migManager.imagePullSecrets
          - nodeStatusExporter.imagePullSecrets
          - gds.imagePullSecrets
          - gdrcopy.imagePullSecrets
          - vgpuDeviceManager.imagePullSecrets
          - vfioManager.imagePullSecrets
          - sandboxDevicePlugin.imagePullSecrets
          - kataSandboxDevicePlugin.imagePullSecrets
          - ccManager.imagePullSecrets
          - draDriver.imagePullSecrets
        objects: [node-feature-discovery.imagePullSecrets]
      osTagged: [driver, nvidia-fs, gdrdrv]

  - name: nvidia-dra-driver-gpu
    displayName: DRA Driver for NVIDIA GPUs
    valueOverrideKeys: [dradriver]
    helm:
      defaultRepository: oci://registry.k8s.io/dra-driver-nvidia/charts
      defaultChart: dra-driver-nvidia-gpu
      defaultVersion: 0.5.1
      defaultNamespace: nvidia-dra-driver
    ownsCRDs: true
    olderValues:
      - {versions: "<0.5.0 || >=25.0.0", file: components/nvidia-dra-driver-gpu/values-0.4.yaml}
    upgrades: {file: upgrades/nvidia-dra-driver-gpu.yaml}
    contractEvidence: rendered
    evidenceNote: From main shortly before 0.5.0. Go AICR reports the same CRDs and names in 0.5.1.
    readiness:
      namespace: nvidia-dra-driver
      # Leaves out the DaemonSet that the controller makes for each ComputeDomain, which belongs to a user's job.
      selector: {app.kubernetes.io/name: nvidia-dra-driver-gpu}
      workloads:
        - {kind: Deployment, name: nvidia-dra-driver-gpu-controller, minReplicas: 1, condition: resources.computeDomains.enabled}
    crds: [computedomains.resource.nvidia.com]
    customChecks: [draKubeletPluginReady]
    nodeScheduling:
      system:
        nodeSelectorPaths: [controller.nodeSelector]
        tolerationPaths: [controller.tolerations]
      accelerated:
        nodeSelectorPaths: [kubeletPlugin.nodeSelector]
        keptLabels: [nvidia.com/gpu.deploy.client]
        tolerationPaths: [kubeletPlugin.tolerations]
    images:
      chartVersions: ">=0.4.0 <=0.5.1"
      repositoryPaths:
        image.repository: registry.k8s.io/dra-driver-nvidia/dra-driver-nvidia-gpu
      pullSecretPaths:
        objects: [imagePullSecrets]

  - name: nfd
    displayName: Node Feature Discovery
    valueOverrideKeys: [nodefeaturediscovery]
    helm:
      defaultRepository: https://kubernetes-sigs.github.io/node-feature-discovery/charts
      defaultChart: node-feature-discovery
      defaultVersion: 0.19.0
      defaultNamespace: node-feature-discovery
    ownsCRDs: true
    upgrades: {file: upgrades/nfd.yaml}
    contractEvidence: rendered
    readiness:
      namespace: node-feature-discovery
      selector: {}
      workloads:
        - {kind: Deployment, name: node-feature-discovery-master, minReplicas: 1, condition: master.enable}
        - {kind: Deployment, name: node-feature-discovery-gc, minReplicas: 1, condition: gc.enable}
        - {kind: DaemonSet, name: node-feature-discovery-worker, condition: worker.enable}
    crds: [nodefeatures.nfd.k8s-sigs.io, nodefeaturerules.nfd.k8s-sigs.io]
    nodeScheduling:
      system:
        nodeSelectorPaths: [master.nodeSelector, gc.nodeSelector]
        tolerationPaths: [master.tolerations, gc.tolerations]
      accelerated:
        tolerationPaths: [worker.tolerations]
    images:
      chartVersions: ">=0.18.3 <=0.19.0"
      repositoryPaths:
        image.repository: registry.k8s.io/nfd/node-feature-discovery
      pullSecretPaths:
        objects: [imagePullSecrets]

  - name: nvsentinel
    displayName: NVSentinel
    valueOverrideKeys: [nv-sentinel]
    helm:
      defaultRepository: oci://ghcr.io/nvidia
      defaultChart: nvsentinel
      defaultVersion: v1.19.0
      defaultNamespace: nvsentinel
    upgrades: {file: upgrades/nvsentinel.yaml}
    contractEvidence: rendered
    evidenceNote: From a fork of main on the day of v1.19.0.
    readiness:
      namespace: nvsentinel
      selector: {}
      workloads:
        - {kind: Deployment, name: labeler, minReplicas: 1, condition: global.labeler.enabled}
        - {kind: DaemonSet, name: platform-connectors}
      # There is one health monitor for each DCGM version, and one syslog monitor for Kata nodes.
      # An idle metadata-collector or regular syslog monitor is a fault: the labeler has found no driver.
      allowIdle: [gpu-health-monitor-dcgm-*, syslog-health-monitor-kata]
    nodeScheduling:
      system:
        nodeSelectorPaths: [global.systemNodeSelector]
        tolerationPaths: [global.systemNodeTolerations]
    images:
      chartVersions: "1.19.0"
      # Read by the MongoDB and PostgreSQL subcharts.
      registryPaths: [global.imageRegistry]
      repositoryPaths:
        global.initContainerImage.repository: docker.io/bitnamilegacy/os-shell
        labeler.image.repository: ghcr.io/nvidia/nvsentinel/labeler
        gpu-health-monitor.image.repository: ghcr.io/nvidia/nvsentinel/gpu-health-monitor
        syslog-health-monitor.image.repository: ghcr.io/nvidia/nvsentinel/syslog-health-monitor
        metadata-collector.image.repository: ghcr.io/nvidia/nvsentinel/metadata-collector
        nic-health-monitor.image.repository: ghcr.io/nvidia/nvsentinel/nic-health-monitor
        csp-health-monitor.image.repository: ghcr.io/nvidia/nvsentinel/csp-health-monitor
        csp-health-monitor.quarantineTriggerEngine.image.repository: ghcr.io/nvidia/nvsentinel/maintenance-notifier
        kubernetes-object-monitor.image.repository: ghcr.io/nvidia/nvsentinel/kubernetes-object-monitor
        slurm-drain-monitor.image.repository: ghcr.io/nvidia/nvsentinel/slurm-drain-monitor
        health-events-analyzer.image.repository: ghcr.io/nvidia/nvsentinel/health-events-analyzer
        event-exporter.image.repository: ghcr.io/nvidia/nvsentinel/event-exporter
        fault-quarantine.image.repository: ghcr.io/nvidia/nvsentinel/fault-quarantine
        node-drainer.image.repository: ghcr.io/nvidia/nvsentinel/node-drainer
        fault-remediation.image.repository: ghcr.io/nvidia/nvsentinel/fault-remediation
        fault-remediation.logCollector.image.repository: ghcr.io/nvidia/nvsentinel/log-collector
        janitor.image.repository: ghcr.io/nvidia/nvsentinel/janitor
        janitor.config.controllers.gpuReset.resetJob.image.repository: ghcr.io/nvidia/nvsentinel/gpu-reset
        janitor-provider.image.repository: ghcr.io/nvidia/nvsentinel/janitor-provider
        platformConnector.image.repository: ghcr.io/nvidia/nvsentinel/platform-connectors
        janitor-provider.csp.generic.rebootImage: public.ecr.aws/docker/library/busybox:1.37.0
        nodeConditionCleanup.image.repository: docker.io/bitnamilegacy/kubectl
        mongodb-store.mongodb.helperImages.kubectl.repository: docker.io/bitnamilegacy/kubectl
        mongodb-store.mongodb.helperImages.mongosh.repository: ghcr.io/rtsp/docker-mongosh
        incluster-file-server.image.repository: docker.io/bitnamilegacy/nginx
        incluster-file-server.initImage.repository: public.ecr.aws/docker/library/busybox
        incluster-file-server.metrics.image.repository: quay.io/martinhelmich/prometheus-nginxlog-exporter
        incluster-file-server.cleanupMetrics.image.repository: ghcr.io/nvidia/nvsentinel/file-server-cleanup
      # These name images inside lists, and setting one entry would replace the chart's whole list.
      missingIf: [global.preflight.enabled, mongodb-store.usePerconaOperator]
      pullSecretPaths:
        objects: [global.imagePullSecrets]
        missingIf: [mongodb-store.usePerconaOperator]

  # Node tuning

  - name: nodewright-operator
    displayName: NodeWright
    valueOverrideKeys: [nodewright]
    helm:
      defaultRepository: oci://ghcr.io/nvidia/nodewright/charts
      defaultChart: nodewright
      defaultVersion: v0.20.0
      # Where skyhook-operator ran, so that the operator keeps its state across the rename.
      defaultNamespace: skyhook
    upgrades: {file: upgrades/nodewright-operator.yaml}
    contractEvidence: read
    evidenceNote: >-
      No chart after v0.15.1 could be obtained, and that one fails the contract, since it predates the NodeWright CRD. The
      values and the contract were compared with v0.20.0's values file and with later templates.
    readiness:
      namespace: skyhook
      # The Deployment's name depends on the chart's age and values; these labels do not.
      selector: {app.kubernetes.io/component: manager, control-plane: controller-manager}
    crds: [nodewrights.nodewright.nvidia.com]
    customChecks: [webhooksReady]
    nodeScheduling:
      system:
        nodeSelectorPaths: [controllerManager.selectors]
        tolerationPaths: [controllerManager.tolerations]
    images:
      chartVersions: ">=0.18.0 <=0.20.0"
      repositoryPaths:
        controllerManager.manager.image.repository: ghcr.io/nvidia/nodewright/operator
        controllerManager.manager.agent.repository: ghcr.io/nvidia/nodewright/agent
        controllerManager.manager.env.pauseImage: registry.k8s.io/pause:3.10
        webhook.removalImage: docker.io/alpine/kubectl
      pullSecretPaths:
        single: [imagePullSecret]

  - name: nodewright-customizations
    displayName: NodeWright tuning
    valueOverrideKeys: [nodewrightcustomizations]
    manifest:
      defaultNamespace: skyhook
    manifestVersion: 2.0.0
    olderValues:
      - {versions: "1.0.0", file: components/nodewright-customizations/values-1.0.yaml}
    upgrades: {file: upgrades/nodewright-customizations.yaml}
    contractEvidence: rendered
    customChecks: [skyhookReady]
    nodeScheduling:
      accelerated:
        nodeSelectorPaths: [acceleratedNodeSelector]
        tolerationPaths: [acceleratedTolerations]

  - name: skyhook-operator
    displayName: Skyhook
    valueOverrideKeys: [skyhook]
    helm:
      defaultRepository: https://helm.ngc.nvidia.com/nvidia/skyhook
      defaultChart: skyhook-operator
      defaultVersion: v0.14.0
      defaultNamespace: skyhook
    upgrades:
      allowlist:
        - version: v0.14.0
          reason: Renamed to nodewright-operator, whose record covers the move.
    contractEvidence: run
    evidenceNote: Tested on states that the real operator wrote.
    readiness:
      namespace: skyhook
      selector: {app.kubernetes.io/component: manager, control-plane: controller-manager}
    crds: [skyhooks.skyhook.nvidia.com]
    customChecks: [webhooksReady]
    nodeScheduling:
      system:
        nodeSelectorPaths: [controllerManager.selectors]
        tolerationPaths: [controllerManager.tolerations]

  - name: skyhook-customizations
    displayName: Skyhook tuning
    valueOverrideKeys: [skyhookcustomizations]
    manifest:
      defaultNamespace: skyhook
    manifestVersion: 1.0.0
    upgrades:
      allowlist:
        - version: 1.0.0
          reason: Renamed to nodewright-customizations, whose record covers the move.
    contractEvidence: run
    evidenceNote: The check was tested on states that the real operator wrote. No package ran on a node.
    customChecks: [skyhookReady]
    nodeScheduling:
      accelerated:
        nodeSelectorPaths: [acceleratedNodeSelector]
        tolerationPaths: [acceleratedTolerations]

  # Networking and storage

  - name: network-operator
    displayName: NVIDIA Network Operator
    valueOverrideKeys: [networkoperator]
    helm:
      defaultRepository: https://helm.ngc.nvidia.com/nvidia
      defaultChart: network-operator
      defaultVersion: 26.7.0
      defaultNamespace: nvidia-network-operator
    # No ownsCRDs: the chart's own hook upgrades its CRDs.
    upgrades: {file: upgrades/network-operator.yaml}
    contractEvidence: rendered
    evidenceNote: At v26.7.0-rc.2.
    readiness:
      namespace: nvidia-network-operator
      # The whole namespace, to take in the drivers and plugins of a NicClusterPolicy.
      selector: {}
      workloads:
        - {kind: Deployment, name: network-operator, minReplicas: 1}
      resources:
        - {group: mellanox.com, kind: NicClusterPolicy, field: status.state, in: [ready], optional: true}
    crds: [nicclusterpolicies.mellanox.com]
    nodeScheduling:
      system:
        nodeSelectorPaths: [operator.nodeSelector]
        tolerationPaths: [operator.tolerations]
    images:
      chartVersions: ">=26.1.0 <=26.7.0"
      repositoryPaths:
        operator.repository: nvcr.io/nvidia/cloud-native
        operator.ofedDriver.initContainer.repository: nvcr.io/nvidia/mellanox
        maintenance-operator-chart.operator.image.repository: nvcr.io/nvidia/mellanox
        node-feature-discovery.image.repository: nvcr.io/nvidia/mellanox/node-feature-discovery
        sriov-network-operator.images.operator: nvcr.io/nvidia/mellanox/sriov-network-operator:network-operator-v{version}
        sriov-network-operator.images.sriovConfigDaemon: nvcr.io/nvidia/mellanox/sriov-network-operator-config-daemon:network-operator-v{version}
        sriov-network-operator.images.sriovCni: nvcr.io/nvidia/mellanox/sriov-cni:network-operator-v{version}
        sriov-network-operator.images.ibSriovCni: nvcr.io/nvidia/mellanox/ib-sriov-cni:network-operator-v{version}
        sriov-network-operator.images.ovsCni: nvcr.io/nvidia/mellanox/ovs-cni-plugin:network-operator-v{version}
        sriov-network-operator.images.rdmaCni: nvcr.io/nvidia/mellanox/rdma-cni:network-operator-v{version}
        sriov-network-operator.images.sriovDevicePlugin: nvcr.io/nvidia/mellanox/sriov-network-device-plugin:network-operator-v{version}
        sriov-network-operator.images.sriovDraDriver: nvcr.io/nvidia/mellanox/dra-driver-sriov:network-operator-v{version}
        sriov-network-operator.images.webhook: nvcr.io/nvidia/mellanox/sriov-network-operator-webhook:network-operator-v{version}
        sriov-network-operator.images.resourcesInjector: ghcr.io/k8snetworkplumbingwg/network-resources-injector:v1.7.0
        sriov-network-operator.images.metricsExporter: ghcr.io/k8snetworkplumbingwg/sriov-network-metrics-exporter
        sriov-network-operator.images.metricsExporterKubeRbacProxy: quay.io/brancz/kube-rbac-proxy:v0.21.2
      pullSecretPaths:
        names: [imagePullSecrets, sriov-network-operator.imagePullSecrets]
        objects: [node-feature-discovery.imagePullSecrets, maintenance-operator-chart.imagePullSecrets]

  - name: gke-nccl-tcpxo
    displayName: GPUDirect-TCPXO for GKE
    valueOverrideKeys: [gkenccltcpxo]
    manifest:
      defaultNamespace: kube-system
    manifestVersion: 1.0.0
    upgrades: {file: upgrades/gke-nccl-tcpxo.yaml}
    contractEvidence: rendered
    readiness:
      namespace: kube-system
      workloads:
        - {kind: DaemonSet, name: nccl-tcpxo-installer}
        - {kind: DaemonSet, name: device-injector}

  - name: aws-efa
    displayName: AWS EFA device plugin
    valueOverrideKeys: [awsefa, efa]
    helm:
      defaultRepository: https://aws.github.io/eks-charts
      defaultChart: aws-efa-k8s-device-plugin
      defaultVersion: v0.5.30
      defaultNamespace: kube-system
    installsCRDs: false
    upgrades: {file: upgrades/aws-efa.yaml}
    contractEvidence: rendered
    readiness:
      namespace: kube-system
      selector: {app.kubernetes.io/name: aws-efa-k8s-device-plugin}
    nodeScheduling:
      accelerated:
        nodeSelectorPaths: [nodeSelector]
        tolerationPaths: [tolerations]
    images:
      chartVersions: ">=0.5.3 <=0.5.30"
      repositoryPaths:
        image.repository: 602401143452.dkr.ecr.us-west-2.amazonaws.com/eks/aws-efa-k8s-device-plugin
      pullSecretPaths:
        objects: [imagePullSecrets]

  - name: aws-ebs-csi-driver
    displayName: AWS EBS CSI driver
    valueOverrideKeys: [awsebscsidriver, ebscsidriver]
    helm:
      defaultRepository: https://kubernetes-sigs.github.io/aws-ebs-csi-driver
      defaultChart: aws-ebs-csi-driver
      defaultVersion: 2.64.0
      defaultNamespace: kube-system
    installsCRDs: false
    upgrades: {file: upgrades/aws-ebs-csi-driver.yaml}
    contractEvidence: rendered
    readiness:
      namespace: kube-system
      selector: {app.kubernetes.io/name: aws-ebs-csi-driver}
      workloads:
        - {kind: Deployment, name: ebs-csi-controller, minReplicas: 1}
        - {kind: DaemonSet, name: ebs-csi-node, condition: node.enableLinux}
      # The chart makes this one by default, with or without Windows nodes.
      allowIdle: [ebs-csi-node-windows]
    nodeScheduling:
      # The node plugin tolerates every taint already.
      system:
        nodeSelectorPaths: [controller.nodeSelector]
        tolerationPaths: [controller.tolerations]
    images:
      chartVersions: ">=2.55.0 <=2.64.0"
      repositoryPaths:
        image.repository: public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver
        sidecars.provisioner.image.repository: public.ecr.aws/csi-components/csi-provisioner
        sidecars.attacher.image.repository: public.ecr.aws/csi-components/csi-attacher
        sidecars.snapshotter.image.repository: public.ecr.aws/csi-components/csi-snapshotter
        sidecars.livenessProbe.image.repository: public.ecr.aws/csi-components/livenessprobe
        sidecars.resizer.image.repository: public.ecr.aws/csi-components/csi-resizer
        sidecars.nodeDriverRegistrar.image.repository: public.ecr.aws/csi-components/csi-node-driver-registrar
        sidecars.volumemodifier.image.repository: public.ecr.aws/ebs-csi-driver/volume-modifier-for-k8s
        helmTester.image: us-central1-docker.pkg.dev/k8s-staging-test-infra/images/kubekins-e2e:v20260817-81577dc432-master
      pullSecretPaths:
        names: [imagePullSecrets]

  # Certificates and monitoring

  - name: cert-manager
    displayName: cert-manager
    valueOverrideKeys: [certmanager]
    helm:
      defaultRepository: https://charts.jetstack.io
      defaultChart: cert-manager
      defaultVersion: v1.21.1
      defaultNamespace: cert-manager
    upgrades: {file: upgrades/cert-manager.yaml}
    contractEvidence: rendered
    readiness:
      namespace: cert-manager
      selector: {}
      workloads:
        - {kind: Deployment, name: cert-manager, minReplicas: 1}
        - {kind: Deployment, name: cert-manager-cainjector, minReplicas: 1, condition: cainjector.enabled}
        - {kind: Deployment, name: cert-manager-webhook, minReplicas: 1}
    crds:
      - certificaterequests.cert-manager.io
      - certificates.cert-manager.io
      - clusterissuers.cert-manager.io
      - issuers.cert-manager.io
    customChecks: [webhooksReady]
    nodeScheduling:
      system:
        nodeSelectorPaths: [nodeSelector, webhook.nodeSelector, cainjector.nodeSelector, startupapicheck.nodeSelector]
        tolerationPaths: [tolerations, webhook.tolerations, cainjector.tolerations, startupapicheck.tolerations]
    images:
      chartVersions: ">=1.20.0 <1.22.0"
      registryPaths: [imageRegistry]
      pullSecretPaths:
        objects: [global.imagePullSecrets]

  - name: prometheus-operator-crds
    displayName: Prometheus Operator CRDs
    valueOverrideKeys: [prometheusoperatorcrds]
    helm:
      defaultRepository: https://prometheus-community.github.io/helm-charts
      defaultChart: prometheus-operator-crds
      # Moves with kube-prometheus-stack: both charts must carry the same operator version.
      defaultVersion: 31.0.1
      defaultNamespace: monitoring
    upgrades: {file: upgrades/prometheus-operator-crds.yaml}
    contractEvidence: rendered
    crds:
      - alertmanagerconfigs.monitoring.coreos.com
      - alertmanagers.monitoring.coreos.com
      - podmonitors.monitoring.coreos.com
      - probes.monitoring.coreos.com
      - prometheusagents.monitoring.coreos.com
      - prometheuses.monitoring.coreos.com
      - prometheusrules.monitoring.coreos.com
      - scrapeconfigs.monitoring.coreos.com
      - servicemonitors.monitoring.coreos.com
      - thanosrulers.monitoring.coreos.com
    images: {}

  - name: kube-prometheus-stack
    displayName: kube-prometheus-stack
    valueOverrideKeys: [prometheus, kubeprometheusstack]
    helm:
      defaultRepository: https://prometheus-community.github.io/helm-charts
      defaultChart: kube-prometheus-stack
      defaultVersion: 88.6.5
      defaultNamespace: monitoring
    # Argo CD renders without a cluster, so the chart cannot look up Grafana's password and makes a new one each time.
    ignoreDifferences:
      - {kind: Secret, jsonPointers: [/data/admin-password], unlessSet: grafana.adminPassword}
      - group: apps
        kind: Deployment
        jsonPointers: [/spec/template/metadata/annotations/checksum~1secret]
        unlessSet: grafana.adminPassword
      - group: apps
        kind: StatefulSet
        jsonPointers: [/spec/template/metadata/annotations/checksum~1secret]
        unlessSet: grafana.adminPassword
    upgrades: {file: upgrades/kube-prometheus-stack.yaml}
    contractEvidence: rendered
    evidenceNote: At 88.5.3, which has the same operator.
    readiness:
      namespace: monitoring
      selector: {app.kubernetes.io/part-of: kube-prometheus-stack}
      workloads:
        - {kind: Deployment, name: kube-prometheus-operator, minReplicas: 1, condition: prometheusOperator.enabled}
        - {kind: StatefulSet, name: prometheus-kube-prometheus-prometheus, minReplicas: 1, condition: prometheus.enabled}
        # Go AICR's later values leave these out. No label but the release's reaches them all, so they are named.
        - {kind: StatefulSet, name: alertmanager-kube-prometheus-alertmanager, optional: true}
        - {kind: Deployment, name: grafana, optional: true}
        - {kind: Deployment, name: kube-state-metrics, optional: true}
        - {kind: DaemonSet, name: prometheus-node-exporter, optional: true}
      resources:
        - {group: monitoring.coreos.com, kind: Prometheus, conditions: [Available, Reconciled], condition: prometheus.enabled}
        - {group: monitoring.coreos.com, kind: Alertmanager, conditions: [Available, Reconciled], optional: true}
    nodeScheduling:
      system:
        nodeSelectorPaths:
          - prometheusOperator.nodeSelector
          - prometheusOperator.admissionWebhooks.patch.nodeSelector
          - prometheus.prometheusSpec.nodeSelector
          - alertmanager.alertmanagerSpec.nodeSelector
          - grafana.nodeSelector
          - kube-state-metrics.nodeSelector
        tolerationPaths:
          - prometheusOperator.tolerations
          - prometheusOperator.admissionWebhooks.patch.tolerations
          - prometheus.prometheusSpec.tolerations
          - alertmanager.alertmanagerSpec.tolerations
          - grafana.tolerations
          - kube-state-metrics.tolerations
    images:
      chartVersions: ">=82.8.0 <=88.6.5"
      registryPaths: [global.imageRegistry]
      pullSecretPaths:
        objects: [global.imagePullSecrets]

  - name: prometheus-adapter
    displayName: Prometheus Adapter
    valueOverrideKeys: [prometheusadapter]
    helm:
      defaultRepository: https://prometheus-community.github.io/helm-charts
      defaultChart: prometheus-adapter
      defaultVersion: 5.3.0
      defaultNamespace: monitoring
    installsCRDs: false
    upgrades: {file: upgrades/prometheus-adapter.yaml}
    contractEvidence: rendered
    readiness:
      namespace: monitoring
      selector: {app.kubernetes.io/name: prometheus-adapter}
      resources:
        # The API server calls the adapter to set this condition, and autoscalers read their metrics through it.
        - {group: apiregistration.k8s.io, kind: APIService, name: v1beta1.custom.metrics.k8s.io, conditions: [Available]}
    nodeScheduling:
      system:
        nodeSelectorPaths: [nodeSelector]
        tolerationPaths: [tolerations]
    images:
      chartVersions: ">=4.14.0 <=5.3.0"
      repositoryPaths:
        image.repository: registry.k8s.io/prometheus-adapter/prometheus-adapter
      pullSecretPaths:
        names: [image.pullSecrets]

  - name: k8s-ephemeral-storage-metrics
    displayName: Ephemeral storage metrics
    valueOverrideKeys: [k8sephemeralstoragemetrics]
    helm:
      defaultRepository: https://jmcgrath207.github.io/k8s-ephemeral-storage-metrics/chart
      defaultChart: k8s-ephemeral-storage-metrics
      defaultVersion: 1.21.3
      defaultNamespace: monitoring
    installsCRDs: false
    upgrades: {file: upgrades/k8s-ephemeral-storage-metrics.yaml}
    contractEvidence: rendered
    readiness:
      namespace: monitoring
      # A value decides whether this is a Deployment or a DaemonSet.
      selector: {app.kubernetes.io/name: k8s-ephemeral-storage-metrics}
    nodeScheduling:
      system:
        nodeSelectorPaths: [nodeSelector]
        tolerationPaths: [tolerations]
    images:
      chartVersions: ">=1.19.2 <=1.21.3"
      repositoryPaths:
        image.repository: ghcr.io/jmcgrath207/k8s-ephemeral-storage-metrics
      pullSecretPaths:
        objects: [image.imagePullSecrets]

  # Scheduling and training

  - name: kai-scheduler
    displayName: KAI Scheduler
    valueOverrideKeys: [kaischeduler]
    helm:
      defaultRepository: oci://ghcr.io/kai-scheduler/kai-scheduler
      defaultChart: kai-scheduler
      defaultVersion: v0.17.2
      defaultNamespace: kai-scheduler
    ownsCRDs: true
    upgrades: {file: upgrades/kai-scheduler.yaml}
    workloadNames: fixed
    contractEvidence: rendered
    evidenceNote: At v0.17.0. The record for v0.17.2 rests on Go AICR's alone.
    readiness:
      namespace: kai-scheduler
      selector: {}
      # The chart installs only the operator, which creates the other six.
      workloads:
        - {kind: Deployment, name: kai-operator, minReplicas: 1}
        - {kind: Deployment, name: admission, minReplicas: 1, condition: admission.enabled}
        - {kind: Deployment, name: binder, minReplicas: 1, condition: binder.enabled}
        - {kind: Deployment, name: kai-scheduler-default, minReplicas: 1, condition: "defaultShard.enabled,scheduler.enabled"}
        - {kind: Deployment, name: pod-grouper, minReplicas: 1, condition: podgrouper.enabled}
        - {kind: Deployment, name: podgroup-controller, minReplicas: 1, condition: podgroupcontroller.enabled}
        - {kind: Deployment, name: queue-controller, minReplicas: 1, condition: queuecontroller.enabled}
      resources:
        # Not Ready, which ignores a missing dependency.
        - {group: kai.scheduler, kind: Config, name: kai-config, conditions: [Deployed, Available, DependenciesFulfilled]}
    crds: [configs.kai.scheduler, podgroups.scheduling.run.ai, queues.scheduling.run.ai]
    customChecks: [webhooksReady]
    nodeScheduling:
      system:
        nodeSelectorPaths: [global.nodeSelector]
        tolerationPaths: [global.tolerations]
    images:
      chartVersions: ">=0.14.1 <=0.17.2"
      repositoryPaths:
        global.registry: ghcr.io/kai-scheduler/kai-scheduler
      pullSecretPaths:
        objects: [global.imagePullSecrets]

  - name: kueue
    displayName: Kueue
    helm:
      defaultRepository: oci://registry.k8s.io/kueue/charts
      defaultChart: kueue
      defaultVersion: 0.19.14
      defaultNamespace: kueue-system
    upgrades: {file: upgrades/kueue.yaml}
    contractEvidence: rendered
    evidenceNote: At 0.19.2.
    readiness:
      namespace: kueue-system
      selector: {}
      workloads:
        - {kind: Deployment, name: kueue-controller-manager, minReplicas: 1}
      resources:
        # While it is down, discovery fails for the whole cluster and no namespace can be deleted.
        - {group: apiregistration.k8s.io, kind: APIService, name: v1beta2.visibility.kueue.x-k8s.io, conditions: [Available], optional: true}
    crds:
      - clusterqueues.kueue.x-k8s.io
      - localqueues.kueue.x-k8s.io
      - resourceflavors.kueue.x-k8s.io
      - workloads.kueue.x-k8s.io
    customChecks: [webhooksReady]
    nodeScheduling:
      system:
        nodeSelectorPaths: [controllerManager.nodeSelector]
        tolerationPaths: [controllerManager.tolerations]
    images:
      chartVersions: ">=0.17.1 <=0.19.14"
      repositoryPaths:
        controllerManager.manager.image.repository: registry.k8s.io/kueue/kueue
        kueueViz.backend.image.repository: registry.k8s.io/kueue/kueueviz-backend
        kueueViz.frontend.image.repository: registry.k8s.io/kueue/kueueviz-frontend
      pullSecretPaths:
        objects:
          - controllerManager.imagePullSecrets
          - kueueViz.backend.imagePullSecrets
          - kueueViz.frontend.imagePullSecrets

  - name: kubeflow-trainer
    displayName: Kubeflow Trainer
    valueOverrideKeys: [kubeflowtrainer, trainer]
    helm:
      defaultRepository: oci://ghcr.io/kubeflow/charts
      defaultChart: kubeflow-trainer
      defaultVersion: 2.4.0
      defaultNamespace: kubeflow
    ownsCRDs: true
    # Before 2.4.0 the JobSet subchart declares its webhook certificate as empty, and its controller fills it in.
    ignoreDifferences:
      - {kind: Secret, jsonPointers: [/data/ca.crt, /data/ca.key, /data/tls.crt, /data/tls.key]}
    upgrades: {file: upgrades/kubeflow-trainer.yaml}
    contractEvidence: rendered
    evidenceNote: At 2.3.0, and from main ten weeks before 2.4.0.
    readiness:
      namespace: kubeflow
      selector: {}
      workloads:
        - {kind: Deployment, name: kubeflow-trainer-controller-manager, minReplicas: 1}
        - {kind: Deployment, name: jobset-controller, minReplicas: 1, condition: jobset.install}
    crds: [clustertrainingruntimes.trainer.kubeflow.org, trainjobs.trainer.kubeflow.org, jobsets.jobset.x-k8s.io]
    customChecks: [webhooksReady]
    nodeScheduling:
      system:
        nodeSelectorPaths: [manager.nodeSelector, jobset.controller.nodeSelector]
        tolerationPaths: [manager.tolerations, jobset.controller.tolerations]
    images:
      chartVersions: ">=2.3.0 <=2.4.0"
      registryPaths:
        - image.registry
        - dataCache.cacheImage.registry
        - runtimes.installer.image.registry
        - runtimes.deepspeedDistributed.image.registry
        - runtimes.mlxDistributed.image.registry
        - runtimes.xgboostDistributed.image.registry
        - runtimes.torchtuneDistributed.image.registry
      repositoryPaths:
        jobset.image.repository: registry.k8s.io/jobset/jobset
        lws.image.manager.repository: registry.k8s.io/lws/lws
      # The chart's templates for these runtimes spell their images out.
      missingIf:
        - runtimes.defaultEnabled
        - runtimes.torchDistributed.enabled
        - runtimes.jaxDistributed.enabled
        - runtimes.torchtuneDistributed.llama3_2_1B.enabled
        - runtimes.torchtuneDistributed.llama3_2_3B.enabled
        - runtimes.torchtuneDistributed.qwen2_5_1_5B.enabled
        - dataCache.runtimes.torchDistributedWithCache.enabled
      pullSecretPaths:
        objects: [image.pullSecrets, jobset.image.pullSecrets, lws.imagePullSecrets, runtimes.installer.imagePullSecrets]

  # Inference

  - name: dynamo-crds
    displayName: Dynamo CRDs
    valueOverrideKeys: [dynamocrds]
    helm:
      defaultRepository: https://helm.ngc.nvidia.com/nvidia/ai-dynamo
      defaultChart: dynamo-crds
      defaultVersion: 0.9.0
      defaultNamespace: dynamo-system
    upgrades:
      file: upgrades/dynamo-crds.yaml
      allowlist:
        - version: 0.9.0
          reason: The last release. From dynamo-platform 1.0 the operator applies these CRDs.
    contractEvidence: rendered
    evidenceNote: From a fork of main at 0.9.0.
    crds:
      - dynamocomponentdeployments.nvidia.com
      - dynamographdeploymentrequests.nvidia.com
      - dynamographdeployments.nvidia.com
      - dynamographdeploymentscalingadapters.nvidia.com
      - dynamomodels.nvidia.com
      - dynamoworkermetadatas.nvidia.com
    images: {}

  - name: dynamo-platform
    displayName: NVIDIA Dynamo
    valueOverrideKeys: [dynamoplatform, dynamo]
    helm:
      defaultRepository: https://helm.ngc.nvidia.com/nvidia/ai-dynamo
      defaultChart: dynamo-platform
      defaultVersion: 1.4.2
      defaultNamespace: dynamo-system
    # No ownsCRDs: it would also apply the older KAI CRDs of a subchart that is off.
    olderValues:
      - {versions: "<1.0.0", file: components/dynamo-platform/values-0.9.yaml}
    ignoreDifferences:
      - {kind: Secret, jsonPointers: [/data/ca.crt, /data/ca.key, /data/tls.crt, /data/tls.key]}
    upgrades: {file: upgrades/dynamo-platform.yaml}
    workloadNames: release
    contractEvidence: rendered
    evidenceNote: From a fork of main two weeks before 1.4.0.
    readiness:
      namespace: dynamo-system
      # The whole namespace, to take in Grove, etcd and NATS where they are subcharts.
      selector: {}
      workloads:
        - {kind: Deployment, name: dynamo-platform-dynamo-operator-controller-manager, minReplicas: 1, condition: dynamo-operator.enabled}
      resources:
        # Not under crds, which are the chart's: the operator applies this one when it starts.
        - {group: apiextensions.k8s.io, kind: CustomResourceDefinition, name: dynamographdeployments.nvidia.com, conditions: [Established]}
    customChecks: [webhooksReady]
    nodeScheduling:
      system:
        # The operator's Deployment takes an affinity, but no node selector.
        nodeSelectorPaths: [grove.nodeSelector]
        tolerationPaths: [dynamo-operator.controllerManager.tolerations, grove.tolerations]
    images:
      chartVersions: ">=1.4.0 <=1.4.2"
      unrendered: ["ghcr.io/ai-dynamo/grove/grove-initc:{tag:grove-operator}"]
      registryPaths: [etcd.image.registry, nats.global.image.registry]
      repositoryPaths:
        kai-scheduler.global.registry: ghcr.io/kai-scheduler/kai-scheduler
        dynamo-operator.controllerManager.manager.image.repository: nvcr.io/nvidia/ai-dynamo/kubernetes-operator
        dynamo-operator.checkpoint.cleanupImage: docker.io/library/busybox:1.36
        grove.image.repository: ghcr.io/ai-dynamo/grove/grove-operator
        grove.crdInstaller.image.repository: ghcr.io/ai-dynamo/grove/grove-install-crds
        grove.deployment.env[0].value: ghcr.io/ai-dynamo/grove/grove-initc
      pullSecretPaths:
        names: [etcd.image.pullSecrets, nats.global.image.pullSecretNames]
        objects: [dynamo-operator.imagePullSecrets]
        # These subcharts are older than the components grove and kai-scheduler, which do take a pull secret.
        missingIf: [global.grove.install, global.kai-scheduler.install]

  - name: grove
    displayName: Grove
    helm:
      defaultRepository: oci://ghcr.io/ai-dynamo/grove
      defaultChart: grove-charts
      defaultVersion: v0.1.0-alpha.13
      defaultNamespace: dynamo-system
    ownsCRDs: true
    # The chart declares its webhook certificate as empty, and the operator fills it in.
    ignoreDifferences:
      - {kind: Secret, jsonPointers: [/data/ca.crt, /data/ca.key, /data/tls.crt, /data/tls.key]}
    upgrades: {file: upgrades/grove.yaml}
    workloadNames: fixed
    contractEvidence: rendered
    evidenceNote: From main a few weeks before alpha.13, with the CRDs of alpha.12-rc1.
    readiness:
      namespace: dynamo-system
      workloads:
        - {kind: Deployment, name: grove-operator, minReplicas: 1}
    crds: [podcliquesets.grove.io, podgangs.scheduler.grove.io]
    customChecks: [webhooksReady]
    nodeScheduling:
      system:
        nodeSelectorPaths: [nodeSelector]
        tolerationPaths: [tolerations]
    images:
      chartVersions: "0.1.0-alpha.13"
      unrendered: ["ghcr.io/ai-dynamo/grove/grove-initc:{tag:grove-operator}"]
      repositoryPaths:
        image.repository: ghcr.io/ai-dynamo/grove/grove-operator
        crdInstaller.image.repository: ghcr.io/ai-dynamo/grove/grove-install-crds
        deployment.env[0].value: ghcr.io/ai-dynamo/grove/grove-initc
      pullSecretPaths:
        objects: [imagePullSecrets]

  - name: k8s-nim-operator
    displayName: NVIDIA NIM Operator
    valueOverrideKeys: [nimoperator, nim]
    helm:
      defaultRepository: https://helm.ngc.nvidia.com/nvidia
      defaultChart: k8s-nim-operator
      defaultVersion: 3.1.4
      defaultNamespace: nvidia-nim
    # No ownsCRDs: the chart's own hook upgrades its CRDs.
    upgrades: {file: upgrades/k8s-nim-operator.yaml}
    contractEvidence: rendered
    evidenceNote: At 3.1.2.
    readiness:
      namespace: nvidia-nim
    crds: [nimcaches.apps.nvidia.com, nimservices.apps.nvidia.com]
    nodeScheduling:
      system:
        nodeSelectorPaths: [operator.nodeSelector]
        tolerationPaths: [operator.tolerations]
    images:
      chartVersions: ">=3.1.0 <=3.1.4"
      repositoryPaths:
        operator.image.repository: nvcr.io/nvidia/cloud-native/k8s-nim-operator
      missingIf: [dynamo.enabled]
      pullSecretPaths:
        names: [operator.image.pullSecrets]
        missingIf: [dynamo.enabled]

  - name: agentgateway-crds
    displayName: agentgateway CRDs
    valueOverrideKeys: [agentgatewaycrds]
    helm:
      defaultRepository: oci://cr.agentgateway.dev/charts
      defaultChart: agentgateway-crds
      defaultVersion: v1.5.0
      defaultNamespace: agentgateway-system
    upgrades: {file: upgrades/agentgateway-crds.yaml}
    contractEvidence: rendered
    evidenceNote: From main six days before v1.5.0.
    crds:
      - agentgatewaybackends.agentgateway.dev
      - agentgatewayparameters.agentgateway.dev
      - agentgatewaypolicies.agentgateway.dev
    images: {}

  - name: agentgateway
    displayName: agentgateway
    helm:
      defaultRepository: oci://cr.agentgateway.dev/charts
      defaultChart: agentgateway
      defaultVersion: v1.5.0
      defaultNamespace: agentgateway-system
    installsCRDs: false
    requiredValues:
      - path: gateway.loadBalancerSourceRanges
        when: {path: gateway.serviceType, in: [LoadBalancer]}
        reason: >-
          The gateway has neither TLS nor authentication, so list the clients that may reach it, as in --set-json
          'agentgateway:gateway.loadBalancerSourceRanges=["10.0.0.0/8"]'
    upgrades: {file: upgrades/agentgateway.yaml}
    contractEvidence: rendered
    evidenceNote: From main six days before v1.5.0.
    readiness:
      namespace: agentgateway-system
      selector: {}
      workloads:
        - {kind: Deployment, name: agentgateway, minReplicas: 1}
        # The proxy that the controller creates for the Gateway of this name.
        - {kind: Deployment, name: inference-gateway, minReplicas: 1}
      resources:
        - {group: gateway.networking.k8s.io, kind: Gateway, name: inference-gateway, conditions: [Accepted, Programmed]}
    nodeScheduling:
      system:
        nodeSelectorPaths: [nodeSelector]
        tolerationPaths: [tolerations]
    images:
      chartVersions: ">=1.3.0 <=1.5.0"
      registryPaths: [image.registry]
      unrendered: ["cr.agentgateway.dev/agentgateway:{tag:controller}"]
      pullSecretPaths:
        objects: [imagePullSecrets]

  - name: kgateway-crds
    displayName: kgateway CRDs
    valueOverrideKeys: [kgatewaycrds]
    helm:
      defaultRepository: oci://cr.kgateway.dev/kgateway-dev/charts
      defaultChart: kgateway-crds
      defaultVersion: v2.0.0
      defaultNamespace: kgateway-system
    upgrades:
      allowlist:
        - version: v2.0.0
          reason: Replaced by agentgateway-crds, whose record covers the move.
    contractEvidence: read
    crds:
      - backends.gateway.kgateway.dev
      - directresponses.gateway.kgateway.dev
      - gatewayextensions.gateway.kgateway.dev
      - gatewayparameters.gateway.kgateway.dev
      - httplistenerpolicies.gateway.kgateway.dev
      - trafficpolicies.gateway.kgateway.dev
      # The Gateway API and its inference extension. kgateway needs them, and the chart does not carry them.
      - gatewayclasses.gateway.networking.k8s.io
      - gateways.gateway.networking.k8s.io
      - grpcroutes.gateway.networking.k8s.io
      - httproutes.gateway.networking.k8s.io
      - referencegrants.gateway.networking.k8s.io
      - inferencepools.inference.networking.k8s.io
      - inferencemodelrewrites.inference.networking.x-k8s.io
      - inferenceobjectives.inference.networking.x-k8s.io
      - inferencepoolimports.inference.networking.x-k8s.io
      - inferencepools.inference.networking.x-k8s.io
    images: {}

  - name: kgateway
    displayName: kgateway
    helm:
      defaultRepository: oci://cr.kgateway.dev/kgateway-dev/charts
      defaultChart: kgateway
      defaultVersion: v2.0.0
      defaultNamespace: kgateway-system
    upgrades:
      allowlist:
        - version: v2.0.0
          reason: Replaced by agentgateway, whose record covers the move.
    contractEvidence: read
    readiness:
      namespace: kgateway-system
      selector: {}
      workloads:
        - {kind: Deployment, name: kgateway, minReplicas: 1}
        - {kind: Deployment, name: inference-gateway, minReplicas: 1}
      resources:
        - {group: gateway.networking.k8s.io, kind: Gateway, name: inference-gateway, conditions: [Accepted, Programmed]}
    nodeScheduling:
      system:
        nodeSelectorPaths: [nodeSelector]
        tolerationPaths: [tolerations]

  # Held by Go AICR's recipes and by none of ours. These entries give `aicr validate --hydrate` a contract.

  - name: nktp
    displayName: NKTP telemetry pipeline
    helm:
      defaultRepository: https://helm.ngc.nvidia.com/nvidia
      defaultChart: nktp
      defaultVersion: 0.2.0
      defaultNamespace: nktp
    upgrades:
      allowlist:
        - version: 0.2.0
          reason: Neither its chart nor its release notes could be read.
    contractEvidence: read
    readiness:
      namespace: nktp
      selector: {}
      # The operator creates the rest of these after the release is installed.
      workloads:
        - {kind: Deployment, name: nktp-operator, minReplicas: 1}
        - {kind: DaemonSet, name: nktp-daemonset-collector}
        - {kind: StatefulSet, name: nktp-gateway-metrics-collector}
        - {kind: StatefulSet, name: nktp-gateway-logs-collector}
        - {kind: StatefulSet, name: nktp-gateway-traces-collector}
        - {kind: StatefulSet, name: nktp-large-target-metrics-collector}
        - {kind: StatefulSet, name: nktp-cluster-events-collector}
        - {kind: StatefulSet, name: nktp-watchdog-collector}
        - {kind: Deployment, name: nktp-daemonset-targetallocator}
        - {kind: Deployment, name: nktp-large-target-metrics-targetallocator}
        - {kind: Deployment, name: nktp-watchdog-targetallocator}

  - name: gcp-driver-installer
    displayName: GKE driver installer
    manifest:
      defaultNamespace: kube-system
    contractEvidence: read
    # By default it installs nothing.
    readiness:
      namespace: kube-system
      workloads:
        - {kind: DaemonSet, name: nvidia-driver-installer, optional: true}
    # Were the installer needed and missing, the GPU Operator would find no driver.
    customChecks: [clusterPolicyReady]

  - name: dra-node-labeler
    displayName: DRA node labeler
    manifest:
      defaultNamespace: gpu-operator
    contractEvidence: read
    # By default it installs nothing. Were it needed and missing, the DRA kubelet plugin would have no nodes, and that fails.
    readiness:
      namespace: gpu-operator
      workloads:
        - {kind: DaemonSet, name: dra-node-labeler, optional: true}
