# Installs Grove as a release of its own, which takes a pull secret where Dynamo's subchart does not. It is for a new
# cluster: on one that runs the subchart, Helm refuses the new release until Dynamo's has dropped Grove's objects.
#
#   aicr recipe --data examples/separate-grove --service eks --accelerator h100 --platform dynamo -o recipe.yaml
#   aicr bundle --data examples/separate-grove -r recipe.yaml --image-registry HOST --image-pull-secret NAME
apiVersion: aicr.run/v1
kind: RecipeMetadata
metadata:
  name: separate-grove
spec:
  base: dynamo
  criteria: {platform: dynamo}
  componentRefs:
    - name: grove
      valuesFile: components/grove/values.yaml
      dependencyRefs: [kai-scheduler]
    - name: kai-scheduler
      # Dynamo requires this where Grove alpha.13 or later manages KAI's PodGroups.
      overrides:
        scheduler:
          args: {default-staleness-grace-period: -1s}
    - name: dynamo-platform
      dependencyRefs: [cert-manager, grove, kai-scheduler, kube-prometheus-stack]
      overrides:
        global:
          grove: {install: false, enabled: true}
