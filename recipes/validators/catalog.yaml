apiVersion: aicr.run/v1
kind: ValidatorCatalog
metadata:
  name: aicr-validators
# A file at this path under --data replaces this one. docs/validator-jobs.md describes the fields.
validators:
  # It names no image because none is published: build one from the Dockerfile and pass --image.
  - name: readiness
    phase: deployment
    description: The checks of `aicr validate`, run from inside the cluster.
