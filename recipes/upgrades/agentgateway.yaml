apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: agentgateway
# The charts shared kgateway's 2.x numbers until they restarted at 1.0.
formerVersions: ">=2.0.0"
kubernetes:
  - {versions: ">=1.0.0 <1.2.0", min: "1.31", max: "1.35"}
  - {versions: ">=1.2.0 <1.5.0", min: "1.31", max: "1.36"}
  - {versions: ">=1.5.0 <1.6.0", min: "1.32", max: "1.37"}
replaces:
  component: kgateway
  verdict: manual
  summary: >-
    agentgateway is a separate controller with its own GatewayClass, policies and namespace, so it is
    installed beside kgateway and traffic is moved to a new address.
  requires:
    - &gateway-api
      description: The cluster has Gateway API 1.4 or later.
      crd: gateways.gateway.networking.k8s.io
      field: metadata.annotations["gateway.networking.k8s.io/bundle-version"]
      version: ">=1.4.0"
  stepsByDeployer:
    - deployers: [helm, helmfile]
      steps:
        - &prepare-crds
          id: prepare-crds
          description: Follow the steps of agentgateway-crds up to and including its deploy step.
          reason: agentgateway 1.5 needs Gateway API 1.4 to 1.6, which the bundle does not install.
        - &install
          id: install
          description: >-
            If clients are outside the cluster, list their address ranges in `--set-json
            'agentgateway:gateway.loadBalancerSourceRanges=["10.0.0.0/8"]'` and make the bundle with that and `--set
            agentgateway:gateway.serviceType=LoadBalancer`. Deploy agentgateway and agentgateway-post
            from it, then run `kubectl {{kubectlContext}} -n {{namespace}} wait gateway/inference-gateway
            --for=condition=Programmed --timeout=5m`.
          reason: The new Gateway's Service is ClusterIP by default, where kgateway's was a load balancer.
        - &move-routes
          id: move-routes
          description: >-
            Rewrite your gateway.kgateway.dev objects as AgentgatewayPolicy, AgentgatewayBackend and
            AgentgatewayParameters. Then add inference-gateway in {{namespace}} to the parentRefs
            of each route, and recreate your own Gateways with the class agentgateway.
          reason: >-
            agentgateway ignores kgateway's policies, so a route that moves first is served without
            its authentication and rate limits.
        - &move-clients
          id: move-clients
          description: >-
            Send a request through the address in `kubectl {{kubectlContext}} -n {{namespace}} get gateway
            inference-gateway`, then point DNS and clients at it.
        - id: remove-kgateway
          description: >-
            Remove the old parentRefs, then run `kubectl {{kubectlContext}} -n {{formerNamespace}} delete gateway
            inference-gateway` and `helm {{helmContext}} uninstall {{formerRelease}} -n {{formerNamespace}}`.
          reason: The new bundle leaves kgateway and its load balancer running.
    - deployers: [argocd, argocd-helm]
      steps:
        - *prepare-crds
        - id: keep-kgateway
          description: Copy kgateway's Application and values into the new bundle for now.
          reason: Otherwise the sync that adds agentgateway prunes it while it still serves traffic.
        - *install
        - *move-routes
        - *move-clients
        - id: remove-kgateway
          description: >-
            Remove the old parentRefs and run `kubectl {{kubectlContext}} -n {{formerNamespace}} delete gateway
            inference-gateway`. Remove kgateway's Application from Git, and delete what `kubectl {{kubectlContext}} -n
            {{formerNamespace}} get all` still lists.
          reason: An Application without the resources finalizer leaves its objects behind.
    - deployers: [flux]
      steps:
        - *prepare-crds
        - id: keep-kgateway
          description: >-
            Find kgateway's HelmReleases with `flux {{kubectlContext}} get helmreleases -A`, and run `flux
            {{kubectlContext}} suspend helmrelease` on each.
          reason: >-
            Flux does not uninstall a suspended HelmRelease when it is pruned, so kgateway keeps
            serving.
        - *install
        - *move-routes
        - *move-clients
        - id: remove-kgateway
          description: >-
            Remove the old parentRefs and run `kubectl {{kubectlContext}} -n {{formerNamespace}} delete gateway
            inference-gateway`. Find the kgateway release with `helm {{helmContext}} list -A`, and uninstall it.
  references:
    - https://github.com/agentgateway/website/blob/main/assets/agw-docs/pages/reference/versions.md
    - https://github.com/agentgateway/website/blob/main/assets/agw-docs/pages/agentgateway/inference.md

transitions:
  - from: ">=1.3.0 <1.4.0"
    to: "1.4.1"
    verdict: manual
    summary: >-
      Gateway API 1.4 becomes the minimum, CEL can no longer read a body over the buffer limit, and
      the musl images are discontinued.
    disruption: The proxy of each Gateway restarts.
    requires:
      - *gateway-api
      - {value: [image.tag, proxy.image.tag], notMatches: musl}
      - {group: agentgateway.dev, kind: AgentgatewayParameters, field: spec.image.tag, notMatches: musl}
    stepsByDeployer:
      - steps:
          - id: upgrade-gateway-api
            description: >-
              Run `kubectl {{kubectlContext}} apply --server-side --force-conflicts -f
              https://github.com/kubernetes-sigs/gateway-api/releases/download/v1.6.0/standard-install.yaml`,
              or experimental-install.yaml if the cluster is on that channel. Write TCPRoutes as v1.
            reason: The controller is built against Gateway API 1.6 and reads TCPRoute at v1.
          - id: review-body-policies
            description: >-
              Review each policy whose CEL reads request.body or response.body. Use bodyPrefix where
              the start of the body is enough.
            reason: >-
              Over the buffer limit, 2 MB by default, the expression now fails where it used to see
              a truncated body.
          - id: check-images-and-clients
            description: >-
              Replace any musl image in your values or AgentgatewayParameters with the standard one.
              Make MCP clients expect a guardrail's rejection as HTTP 200 with a JSON-RPC error.
          - &upgrade
            id: upgrade
            description: >-
              Deploy agentgateway-crds and then agentgateway from the new bundle. Run `kubectl {{kubectlContext}} -n
              {{namespace}} wait gateway --all --for=condition=Programmed --timeout=5m`.
    affectedResources:
      - {group: agentgateway.dev, kinds: [AgentgatewayPolicy, AgentgatewayParameters]}
      - {group: gateway.networking.k8s.io, kinds: [TCPRoute]}
    affectedComponents: [agentgateway-crds]
    references:
      - https://github.com/agentgateway/website/blob/main/content/docs/kubernetes/latest/reference/release-notes.md
      - https://github.com/agentgateway/website/blob/main/assets/agw-docs/pages/reference/versions.md

  - from: ">=1.4.0 <1.5.0"
    to: "1.5.0"
    verdict: manual
    summary: >-
      A JWT must carry the claims that its policy names, delegation across namespaces needs a ReferenceGrant, and token
      counts include cached tokens.
    disruption: The proxy of each Gateway restarts.
    requires:
      - *gateway-api
      - {group: agentgateway.dev, kind: AgentgatewayParameters, field: "spec.env[name=MODEL_CATALOG_PATHS]", absent: true}
    stepsByDeployer:
      - steps:
          - id: check-tokens
            description: >-
              For each JWT policy, confirm that the clients' tokens have an `iss` claim, and an `aud` claim if the policy
              lists `audiences`.
            reason: A token without them passed before, and is now refused.
          - id: grant-delegation
            description: >-
              Where an HTTPRoute delegates to one in another namespace, create a ReferenceGrant in the child's namespace
              that admits HTTPRoutes from the parent's.
            reason: The child is no longer attached without one.
          - id: review-ai-policies
            description: >-
              Review rate limits that count tokens, and each AgentgatewayPolicy whose backend has an AI policy of its own.
              Check the status of any AgentgatewayModel whose parent is an HTTPRoute after you deploy.
            reason: >-
              Cached tokens of Anthropic and Bedrock now count, the two policies are merged where one replaced the other,
              and such a route must meet new rules.
          - id: replace-removed-settings
            description: >-
              Move a catalog named in MODEL_CATALOG_PATHS into your AgentgatewayParameters. If an Istio policy relies on
              the identity that agentgateway passed to ztunnel, move it to agentgateway.
            reason: The variable is ignored, and that identity is no longer sent.
          - *upgrade
    affectedResources:
      - {group: agentgateway.dev, kinds: [AgentgatewayPolicy, AgentgatewayParameters]}
    affectedComponents: [agentgateway-crds]
    references:
      - https://github.com/agentgateway/website/blob/ee31a52825dd8716d776b42b808649dfe6ff5f21/content/docs/kubernetes/latest/release-notes/release-notes.md
