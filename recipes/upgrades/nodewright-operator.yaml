apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: nodewright-operator
kubernetes:
  # The project tests the newest four versions. Below 1.31 it loses Job features, with no error.
  - versions: ">=0.20.0 <0.21.0"
    min: "1.31"
    references:
      - https://github.com/NVIDIA/nodewright/blob/0877c6bb14d413c4a13733cbb70b3130d6dcf892/docs/operations/kubernetes-support.md
replaces:
  component: skyhook-operator
  renamed: true
  verdict: manual
  summary: >-
    The release is renamed and must take over the old one's objects. Never uninstall skyhook-operator: its
    pre-delete hook and its CRD templates delete every Skyhook.
  stepsByDeployer:
    - deployers: [helm, helmfile]
      steps:
        - &back-up
          id: back-up
          description: >-
            Wait until `kubectl {{kubectlContext}} get skyhooks` shows only complete, paused or disabled, then run
            `kubectl {{kubectlContext}} get skyhooks,deploymentpolicies.skyhook.nvidia.com -o yaml > skyhooks.yaml`.
          reason: The next steps stop the old operator, and a rollout that it leaves unfinished cannot resume.
        - id: find-release
          description: >-
            Run `helm {{helmContext}} list -A`. If the old release is not {{formerRelease}} in the namespace
            {{formerNamespace}}, use its name and namespace in the next steps.
        - id: hand-over
          description: >-
            Run `helm {{helmContext}} get manifest {{formerRelease}} -n {{formerNamespace}} | kubectl {{kubectlContext}}
            annotate -n {{formerNamespace}} --overwrite -f - meta.helm.sh/release-name={{release}}`. Keep the new
            release in the old one's namespace.
          reason: Helm refuses to install over objects that another release owns, and cannot move a release.
        - &forget-release
          id: forget-release
          description: Run `kubectl {{kubectlContext}} delete secret -A -l owner=helm,name={{formerRelease}}`.
          reason: This drops the old release's history without running its hooks or deleting its objects.
        - &delete-deployment
          id: delete-deployment
          description: >-
            Run `kubectl {{kubectlContext}} delete deployment -n {{formerNamespace}} -l
            app.kubernetes.io/instance={{formerRelease}}`, just before you deploy nodewright-operator.
          reason: Its selector holds the release name and is immutable. New nodes stay tainted until an operator runs.
    - deployers: [argocd, argocd-helm]
      steps:
        - *back-up
        - id: orphan-application
          description: >-
            Turn off automated sync on the parent Application and on skyhook-operator. Then run `kubectl
            {{kubectlContext}} patch application skyhook-operator -n argocd --type merge -p
            '{"metadata":{"finalizers":null}}'` and `kubectl {{kubectlContext}} delete application skyhook-operator -n
            argocd`, and remove it from Git.
          reason: Without finalizers, Argo CD leaves the CRDs and Skyhooks for the new Application to adopt.
        - *delete-deployment
    - deployers: [flux]
      steps:
        - *back-up
        - id: orphan-helmrelease
          description: >-
            Commit `spec.suspend: true` on the skyhook-operator HelmRelease. Once `flux {{kubectlContext}} get
            helmreleases -A` shows it suspended, remove it in a second commit. Find its release in `helm {{helmContext}}
            list -A`, and use that name in place of {{formerRelease}} in the next steps.
          reason: >-
            Flux uninstalls a deleted HelmRelease unless it is suspended, and may put the namespace before its name.
        - *forget-release
        - *delete-deployment
transitions:
  - from: "<0.18.0"
    to: ">=0.18.0 <=0.20.0"
    verdict: manual
    summary: >-
      Skyhook (skyhook.nvidia.com) becomes NodeWright (nodewright.nvidia.com). The operator mirrors each old object
      and copies its node state, and the old objects turn read-only.
    disruption: New nodes stay tainted while no operator runs.
    requires:
      - description: >-
          No Skyhook is rolling out. The new operator does nothing while one is, and a node caught midway stays cordoned.
        group: skyhook.nvidia.com
        kind: Skyhook
        field: status.status
        in: [complete, paused, disabled]
      - {value: controllerManager.kubeRbacProxy, absent: true}
      # An older operator never finds the renamed webhooks, which then refuse every change.
      - value: controllerManager.manager.image.tag
        version: ">=0.18.0"
        unless: [{value: controllerManager.manager.image.tag, notMatches: .}]
      - &taint-key
        description: The key of the runtime-required taint has no "/", and at most 53 characters.
        value: controllerManager.manager.env.runtimeRequiredTaint
        notMatches: ^[^=:]*/|^[^=:]{54}
        unless: [{component: nodewright-operator, version: <0.20.0}]
    reversible: false
    reversibleNotes: >-
      The old operator can be put back only while the Skyhooks exist and before the old node state is pruned, 24 hours
      after the upgrade by default (controllerManager.manager.env.legacyCleanupDelay). Later it re-runs every package.
    skips: ["0.19.0", "0.20.0"]
    moves: [chart]
    stepsByDeployer:
      - deployers: [helm, helmfile]
        steps:
          - &review-values
            id: review-values
            description: >-
              Scrape metrics over HTTPS on port 8443 with a bearer
              token. If you mirror images, add those of ghcr.io/nvidia/nodewright and alpine/kubectl.
            reason: The metrics proxy and plain port 8080 are gone, and the images left nvcr.io in v0.16.0.
          - &check-taint-key
            id: check-taint-key
            description: >-
              If you set `controllerManager.manager.env.runtimeRequiredTaint`, give it a key with no `/` and at most 53
              characters, and have new nodes tainted with the same key.
            reason: From v0.20.0 the operator does not start with any other key.
          - id: deploy-operator
            description: >-
              Deploy only the operator: run `install.sh` in the bundle's nodewright-operator folder, or
              `helmfile {{helmContext}} sync -l name={{release}}`.
            reason: The operator must mirror the Skyhooks before anything else declares a NodeWright of the same name.
          - &check-operator
            id: check-operator
            description: >-
              If the upgrade fails or times out, run it again, and check that `kubectl {{kubectlContext}} get
              deployments -n {{namespace}}` shows the operator.
            reason: A pre-upgrade hook deletes the operator's Deployment, so a failed upgrade can leave none.
          - &check-mirror
            id: check-mirror
            description: >-
              Run `kubectl {{kubectlContext}} get nodewrights`. Every Skyhook needs a NodeWright of the same name and
              status, annotated `nodewright.nvidia.com/mirrored-from`. `kubectl {{kubectlContext}} get jobs -n
              {{namespace}}` should show no package running.
            reason: That shows the node state was carried over, so nothing re-runs and no node reboots.
          - id: rename-objects
            description: >-
              Deploy nodewright-customizations as its own steps say. In manifests of your own, change only `apiVersion`
              to nodewright.nvidia.com/v1alpha1 and `kind: Skyhook` to NodeWright, and apply them.
            reason: Label keys under skyhook.nvidia.com in selectors are yours; rewriting them would match no node.
          - &delete-legacy
            id: delete-legacy
            description: >-
              Run `kubectl {{kubectlContext}} delete skyhooks.skyhook.nvidia.com --all`, then
              `kubectl {{kubectlContext}} delete deploymentpolicies.skyhook.nvidia.com --all`.
            reason: The NodeWrights stay. A policy cannot be deleted while a Skyhook refers to it.
          - &check-paused
            id: check-paused
            description: >-
              Resume or enable a migrated NodeWright only when `kubectl {{kubectlContext}} get pods -A -l
              skyhook.nvidia.com/name=NAME` lists nothing.
            reason: Stages now run as Jobs, and the operator does not wait for a package pod of the old kind.
          - &rename-taint
            id: rename-taint
            description: >-
              In node templates and tolerations, change the taint key skyhook.nvidia.com to nodewright.nvidia.com. Move
              dashboards from `skyhook_*` to `nodewright_*` metrics.
            reason: >-
              The operator now applies the new key. It still removes the old one and publishes the old metrics, but only
              until the old API group is dropped.
          - &review-timing
            id: review-timing
            description: >-
              Raise `controllerManager.manager.env.jobBackoffLimit` for packages that rely on retries, and set
              `spec.drainConfig.timeout` if a drain must not wait forever.
            reason: A failing stage now stops after four attempts, and from v0.19.0 a drain waits for pods to terminate.
          - &check-packages
            id: check-packages
            description: >-
              In packages of your own, set `on_host` to true on each step that needs the host. Have whatever reads the
              package logs on nodes do so as root, and expect no prefix on their lines.
            reason: From v0.20.0 the agent obeys `on_host`, which it used to ignore, and writes its logs differently.
          - &check-cordons
            id: check-cordons
            description: >-
              Look for SchedulingDisabled in `kubectl {{kubectlContext}} get nodes`, and uncordon each node that no
              rollout, person or health checker is holding.
            reason: From v0.20.0 the operator lifts only the cordons that it placed itself.
      - deployers: [argocd, argocd-helm, flux]
        steps:
          - *review-values
          - *check-taint-key
          - id: deploy-operator
            description: Commit only the nodewright-operator release, leave the Skyhooks as they are, and let it sync.
            reason: The operator must mirror the Skyhooks before Git declares a NodeWright of the same name.
          - *check-operator
          - *check-mirror
          - id: rename-objects
            description: >-
              In one commit, swap skyhook-customizations for nodewright-customizations and, in manifests of your own,
              change only `apiVersion` to nodewright.nvidia.com/v1alpha1 and `kind: Skyhook` to NodeWright.
            reason: While Git holds both, the mirror can overwrite the NodeWright from the stale Skyhook.
          - *delete-legacy
          - *check-paused
          - *rename-taint
          - *review-timing
          - *check-packages
          - *check-cordons
    affectedResources:
      - {group: skyhook.nvidia.com, kinds: [Skyhook, DeploymentPolicy]}
    affectedComponents: [nodewright-customizations]
    references:
      - https://github.com/NVIDIA/nodewright/blob/198824ea925143586208f96d84400eda82ee011a/docs/getting-started/migration.md
      - &operator-notes https://github.com/NVIDIA/nodewright/blob/046c18c8d3377ebb1016d761eef87062fffd55c9/operator/RELEASE_NOTES.md
      - &agent-notes https://github.com/NVIDIA/nodewright/blob/03a07bb9c21ddda08da244c960d17abfed470bfc/agent/RELEASE_NOTES.md
      - https://github.com/NVIDIA/nodewright/blob/cf199def62cacabfc904714a37a0088c87ea4f3a/chart/RELEASE_NOTES.md
  - from: ">=0.18.0 <0.19.0"
    to: "0.19.0"
    verdict: manual
    summary: A drain now ends when the evicted pods have terminated, and no longer when their eviction is accepted.
    stepsByDeployer:
      - steps:
          - &bound-drains
            id: bound-drains
            description: >-
              Set `spec.drainConfig.timeout` on each NodeWright that interrupts nodes, above the longest termination
              grace period of the pods there.
            reason: There is no default, so a pod that never terminates holds its node in in_progress.
          - id: deploy
            description: Deploy nodewright-operator from the new bundle.
            reason: The notes for this release ask for no other change.
    references: [*operator-notes]
  # Written from the release notes of the chart, the operator and the agent. Neither chart could be rendered.
  - from: ">=0.18.0 <0.20.0"
    to: "0.20.0"
    skips: ["0.19.0"]
    verdict: manual
    summary: >-
      The agent that runs packages is rewritten, the operator leaves the cordons of others in place, and a drain that a
      PodDisruptionBudget blocks can time out.
    requires: [*taint-key]
    stepsByDeployer:
      - steps:
          - *check-taint-key
          - *check-packages
          - *bound-drains
          - id: check-budgets
            description: >-
              Where a NodeWright has `spec.drainConfig.timeout`, check that the PodDisruptionBudgets of the pods that it
              drains allow an eviction within that time.
            reason: Such a drain used to retry forever. Now the node turns erroring and stays cordoned.
          - id: deploy
            description: Deploy nodewright-operator from the new bundle.
            reason: The new agent reads the old one's state on each node, so finished steps do not run again.
          - *check-cordons
    references:
      - *operator-notes
      - *agent-notes
      - https://github.com/NVIDIA/nodewright/blob/163c6ae1291850586dcea4432b1f3d9cdbf72eb3/chart/RELEASE_NOTES.md
