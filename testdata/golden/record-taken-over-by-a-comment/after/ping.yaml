apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: ping
  annotations:
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      mutations:
      - {path: $.spec.sink.uri, from: comment}
    config.kubernetes.io/apply-time-mutation: |
      - sourceRef: {group: example.com, kind: Task, name: a, namespace: demo}
        sourcePath: $.spec.url
        targetPath: $.spec.sink.uri
spec:
  sink:
    uri: pending # apply-time-mutation: ${example.com/Task/a:$.spec.url}
