# Each overlay lists this directory under `transformers`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- sinks.yaml
