apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: ping
  annotations:
    fn.kpt.dev/resolved-sinks: |-
      version: 1
      sinks:
      - path: $.spec.sink
        was: |-
          ref:
            apiVersion: example.com/v1
            kind: Task
            name: a # the nightly one
            namespace: demo
        target: example.com/namespaces/demo/Task/a
        uri: http://jobs/a/
spec:
  sink:
    uri: http://jobs/a/
    ref: {apiVersion: example.com/v1, kind: Task, name: b}
