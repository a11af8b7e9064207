apiVersion: fn.kpt.dev/v1alpha1
kind: SinkMapping
metadata:
  name: sinks
  annotations: {config.kubernetes.io/local-config: "true"}
spec:
  defaultNamespace: demo
  onDeferred: annotate
  rules:
  - match: {kind: Task}
    url: "http://jobs/{{ ref.name }}/"
