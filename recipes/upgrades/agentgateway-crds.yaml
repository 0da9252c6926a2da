apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: agentgateway-crds
# The charts shared kgateway's 2.x numbers until they restarted at 1.0.
formerVersions: ">=2.0.0"
replaces:
  component: kgateway-crds
  verdict: manual
  summary: >-
    The Gateway API and inference CRDs that came with kgateway-crds must be kept and upgraded by you,
    since agentgateway-crds holds only agentgateway's own.
  stepsByDeployer:
    - deployers: [helm, helmfile]
      steps:
        - &back-up
          id: back-up
          description: >-
            Save every Gateway, route, pool and policy with `kubectl {{kubectlContext}} get -A -o yaml "$(kubectl
            {{kubectlContext}} get crd -o name | cut -d/ -f2 | grep -E
            '\.(gateway\.(networking|kgateway)|inference\.networking)\.' | paste -sd, -)" > gateway-backup.yaml`.
        - &upgrade-gateway-api
          id: upgrade-gateway-api
          description: >-
            Unless the cluster has Gateway API 1.4 to 1.6, run `kubectl {{kubectlContext}} apply --server-side
            --force-conflicts -f
            https://github.com/kubernetes-sigs/gateway-api/releases/download/v1.6.0/standard-install.yaml`.
            Do the same with
            https://github.com/kubernetes-sigs/gateway-api-inference-extension/releases/download/v1.5.0/manifests.yaml.
            Check that kgateway still serves, and move traffic soon after.
          reason: >-
            agentgateway 1.5 does not support Gateway API 1.2, and kgateway 2.0 predates 1.6. The new
            manifest also adds an admission policy that refuses the old CRDs, so the old bundle can
            no longer be deployed.
        - &deploy
          id: deploy
          description: Deploy agentgateway-crds from the new bundle, then follow agentgateway's steps.
        - &remove-old-crds
          id: remove-old-crds
          description: >-
            Once kgateway is gone, run `kubectl {{kubectlContext}} get crd -o name | grep '\.gateway\.kgateway\.dev$' |
            xargs -r kubectl {{kubectlContext}} delete`. Do not run the old bundle's undeploy script, or uninstall a
            release whose manifest holds Gateway API CRDs, such as kgateway-crds-post.
          reason: Deleting the shared CRDs would delete every Gateway, route and InferencePool.
    - deployers: [argocd, argocd-helm]
      steps:
        - *back-up
        - id: release-crds
          description: >-
            Run `kubectl {{kubectlContext}} get crd -o name | grep -E
            '\.(gateway\.(networking|kgateway)|inference\.networking)\.' | xargs -I{} kubectl {{kubectlContext}} annotate
            --overwrite {} argocd.argoproj.io/sync-options=Prune=false,Delete=false`. Then remove the
            Applications of kgateway-crds from Git, in a commit of their own.
          reason: Argo CD must neither delete these CRDs nor sync them back to the old version.
        - *upgrade-gateway-api
        - *deploy
        - *remove-old-crds
    - deployers: [flux]
      steps:
        - *back-up
        - id: release-crds
          description: >-
            Find the HelmReleases of kgateway-crds, its -post release too, with `flux {{kubectlContext}} get helmreleases
            -A`, and run `flux {{kubectlContext}} suspend helmrelease` on each.
          reason: Pruning a HelmRelease that is not suspended uninstalls it, with its CRDs.
        - *upgrade-gateway-api
        - *deploy
        - *remove-old-crds
  references:
    - https://github.com/agentgateway/website/blob/main/assets/agw-docs/pages/reference/versions.md
    - https://github.com/agentgateway/website/blob/main/assets/agw-docs/pages/agentgateway/inference.md

transitions:
  - from: ">=1.3.0 <1.4.0"
    to: "1.4.1"
    verdict: manual
    summary: >-
      Each prompt guard provider now accepts only its own kinds of authentication, and the
      AgentgatewayModel CRD is added.
    requires:
      - description: No prompt guard uses a kind of authentication that its provider loses.
        group: agentgateway.dev
        kind: [AgentgatewayPolicy, AgentgatewayBackend]
        field:
          - spec..bedrockGuardrails.policies.auth.azure
          - spec..bedrockGuardrails.policies.auth.gcp
          - spec..bedrockGuardrails.policies.auth.passthrough
          - spec..googleModelArmor.policies.auth.aws
          - spec..googleModelArmor.policies.auth.azure
          - spec..googleModelArmor.policies.auth.key
          - spec..googleModelArmor.policies.auth.location
          - spec..googleModelArmor.policies.auth.passthrough
          - spec..googleModelArmor.policies.auth.secretRef
          - spec..openAIModeration.policies.auth.aws
          - spec..openAIModeration.policies.auth.azure
          - spec..openAIModeration.policies.auth.gcp
          - spec..openAIModeration.policies.auth.passthrough
        absent: true
    stepsByDeployer:
      - steps:
          - id: check-guard-auth
            description: >-
              Run `kubectl {{kubectlContext}} get agentgatewaypolicies,agentgatewaybackends -A -o yaml | grep -A12 -E
              'bedrockGuardrails|googleModelArmor|openAIModeration'`. Under policies.auth, use key,
              secretRef or aws for the first, gcp for the second, and key or secretRef for the third.
            reason: The other fields leave the schema, so the API server drops them from stored objects.
          - &upgrade-in-place
            id: upgrade-in-place
            description: >-
              Deploy this release before agentgateway, as the bundle does. Never uninstall it to
              upgrade.
            reason: The CRDs are chart templates, so an uninstall deletes every policy and backend.
    affectedResources:
      - {group: agentgateway.dev, kinds: [AgentgatewayPolicy, AgentgatewayBackend]}
    affectedComponents: [agentgateway]
    references:
      - https://github.com/agentgateway/agentgateway/tree/v1.4.1/controller/install/helm/agentgateway-crds
      - https://github.com/agentgateway/website/blob/main/assets/agw-docs/pages/operations/upgrade.md

  # Written from the charts of v1.4.1 and of the main branch six days before the release.
  - from: ">=1.4.0 <1.5.0"
    to: "1.5.0"
    verdict: manual
    summary: The CRDs gain fields, and lose no version or field.
    stepsByDeployer:
      - steps: [*upgrade-in-place]
    affectedComponents: [agentgateway]
    references:
      - https://github.com/agentgateway/website/blob/ee31a52825dd8716d776b42b808649dfe6ff5f21/content/docs/kubernetes/latest/release-notes/release-notes.md
