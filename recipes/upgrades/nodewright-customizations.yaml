apiVersion: aicr.run/v1beta1
kind: ComponentUpgrades
component: nodewright-customizations
replaces:
  component: skyhook-customizations
  renamed: true
  verdict: manual
  summary: >-
    The node tuning is declared as a NodeWright, in place of the Skyhook of the same name. The new release must adopt
    the operator's copy, never recreate it.
  stepsByDeployer:
    - deployers: [helm, helmfile]
      steps:
        - &operator-first
          id: operator-first
          description: >-
            Move to nodewright-operator first, and wait until `kubectl get nodewrights` lists every Skyhook. Leave the
            Skyhooks in place until then.
          reason: The operator's mirror carries the node state over; without it the packages re-run and nodes reboot.
        - id: forget-release
          description: Run `kubectl delete secret -n skyhook -l owner=helm,name=skyhook-customizations`.
          reason: >-
            This drops the old release and leaves its Skyhook for nodewright-operator's steps to delete. It finds
            nothing if kubectl applied the Skyhook.
    - deployers: [argocd, argocd-helm, flux]
      steps:
        - *operator-first
        - id: swap-in-git
          description: Remove skyhook-customizations in the same commit that adds nodewright-customizations.
          reason: While Git holds both, the mirror can overwrite the NodeWright from the stale Skyhook.
transitions:
  - from: "<1.0.0"
    to: "1.0.0"
    verdict: manual
    summary: >-
      The NodeWright becomes an ordinary object of the release. It interrupts one node at a time and, without a node
      selector of your own, selects only GPU instance types.
    precondition: nodewright-operator v0.18.0 or later runs, and no tuning is rolling out.
    requires:
      - {group: nodewright.nvidia.com, kind: NodeWright, field: status.status, in: [complete, paused, disabled]}
    stepsByDeployer:
      - deployers: [helm, helmfile]
        steps:
          - &compare-packages
            id: compare-packages
            description: >-
              Compare `spec.packages` and `spec.nodeSelectors` in `kubectl get nodewrights -o yaml` with the bundle's
              nodewright-customizations templates. If they differ, go on only when GPU nodes may be drained.
            reason: A new package version, a changed configuration or a newly selected node can mean a reboot.
          - id: adopt
            description: >-
              In the bundle's nodewright-customizations folder, run `helm upgrade --install nodewright-customizations .
              -n skyhook -f values.yaml -f cluster-values.yaml --take-ownership --force-conflicts`. With Helm 3.17 or
              a later 3.x, leave out the last flag. Never delete the NodeWright to get past an ownership error.
            reason: The object exists already without Helm's ownership marks, and deleting it discards its node state.
          - &verify
            id: verify
            description: Run `kubectl get nodewrights` until each is complete.
            reason: The tuning is in place again only when every selected node has finished.
      - deployers: [argocd, argocd-helm, flux]
        steps:
          - *compare-packages
          - id: adopt
            description: Commit nodewright-customizations and let it sync, without a replace or force option.
            reason: The existing NodeWright is adopted in place. Recreating it would discard its node state.
          - *verify
    affectedComponents: [nodewright-operator]
    references:
      - https://github.com/NVIDIA/nodewright/blob/198824ea925143586208f96d84400eda82ee011a/docs/getting-started/migration.md
