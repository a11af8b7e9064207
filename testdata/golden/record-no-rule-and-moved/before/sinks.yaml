apiVersion: fn.kpt.dev/v1alpha1
kind: SinkMapping
metadata:
  name: sinks
  annotations: {config.kubernetes.io/local-config: "true"}
spec:
  defaultNamespace: prod
  onDeferred: annotate
  rules:
  - match: {kind: Other}
    url: "http://jobs/{{ ref.name }}/"
