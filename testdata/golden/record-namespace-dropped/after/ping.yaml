apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: ping
  annotations:
    fn.kpt.dev/resolved-sinks: |-
      version: 1
      sinks:
      - path: $.spec.sink
        was: "ref: {apiVersion: example.com/v1, kind: Task, name: b}"
        target: example.com/namespaces/demo/Task/b
        uri: http://jobs/b/
spec:
  sink:
    uri: http://jobs/b/
