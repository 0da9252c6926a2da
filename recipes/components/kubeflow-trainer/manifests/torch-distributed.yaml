{{- $values := index .Values "kubeflow-trainer" | default dict }}
# The runtime that a TrainJob names to run torchrun on each of its nodes.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata:
  name: torch-distributed
  labels: {trainer.kubeflow.org/framework: torch}
spec:
  mlPolicy: {numNodes: 1, torch: {}}
  template:
    spec:
      replicatedJobs:
        # The trainer finds the job and the container to fill in by this name and label.
        - name: node
          template:
            metadata:
              labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}
            spec:
              template:
                spec:
                  containers:
                    - name: node
                      image: {{ $values.torchImage | default "pytorch/pytorch:2.13.0-cuda13.0-cudnn9-runtime" | quote }}
