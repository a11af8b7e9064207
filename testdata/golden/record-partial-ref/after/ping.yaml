apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: ping
  annotations:
    ref.fn.kpt.dev/sink.apiVersion: example.com/v1
    ref.fn.kpt.dev/sink.kind: Task
    ref.fn.kpt.dev/sink.name: b # the nightly one
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.sink: {uri: "http://jobs/b/", target: example.com/namespaces/demo/Task/b, for: "793a911e", sum: "927efd44-3b6c"}
spec:
  sink:
    uri: http://jobs/b/
