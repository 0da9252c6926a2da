apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: dynamo-crds
removal:
  verdict: manual
  summary: >-
    From dynamo-platform 1.0 the operator applies its own CRDs. Drop this release without deleting them: not every one
    has a keep policy, and deleting a CRD deletes all its objects.
  requires:
    - {component: dynamo-platform, version: ">=1.0.0"}
    - {component: dynamo-platform, value: dynamo-operator.upgradeCRD, notIn: [false]}
  stepsByDeployer:
    - deployers: [helm, helmfile]
      steps:
        - &platform-first
          id: platform-first
          description: Keep dynamo-crds until dynamo-platform 1.0 or later runs, with `dynamo-operator.upgradeCRD` on.
          reason: Earlier operators do not manage the CRDs.
        - &forget-release
          id: forget-release
          description: >-
            Run `kubectl {{kubectlContext}} delete secret -A -l owner=helm,name={{release}}`. Do not run `helm
            uninstall`.
          reason: An uninstall can delete the DynamoWorkerMetadata CRD, through which running workers are discovered.
        - &verify
          id: verify
          description: >-
            Check that `kubectl {{kubectlContext}} get dynamographdeployments,dynamoworkermetadatas -A` still lists your
            objects.
          reason: That shows the CRDs outlived the release.
    - deployers: [argocd, argocd-helm]
      steps:
        - *platform-first
        - id: orphan-application
          description: >-
            Turn off automated sync on the parent Application. Then run `kubectl {{kubectlContext}} patch application
            dynamo-crds -n argocd --type merge -p '{"metadata":{"finalizers":null}}'` and `kubectl {{kubectlContext}}
            delete application dynamo-crds -n argocd`, and remove it from Git.
          reason: Without finalizers, Argo CD leaves the CRDs in place.
        - *verify
    - deployers: [flux]
      steps:
        - *platform-first
        - id: orphan-helmrelease
          description: >-
            Commit `spec.suspend: true` on the dynamo-crds HelmRelease. Once `flux {{kubectlContext}} get helmreleases
            -A` shows it suspended, remove it in a second commit.
          reason: Flux uninstalls a deleted HelmRelease unless it is suspended.
        - *forget-release
        - *verify
  references:
    - https://github.com/ai-dynamo/dynamo/pull/6466
    - https://github.com/ai-dynamo/dynamo/blob/fe24188e1551c64cb6d9139408872f1b384d0c75/deploy/helm/charts/crds/templates/nvidia.com_dynamoworkermetadatas.yaml
