apiVersion: fn.kpt.dev/v1alpha1
kind: SinkMapping
metadata:
  name: sinks
  annotations: {config.kubernetes.io/local-config: "true"}
spec:
  defaultNamespace: demo
  onDeferred: annotate
  unmaped: keep
  rules:
  - match: {kind: Task, lables: {a: b}}
    url: {{ ref.name }}
