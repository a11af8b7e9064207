apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: ping
  annotations:
    fn.kpt.dev/resolved-sinks: |-
      version: 2
      $.spec.sink: {uri: "http://jobs/b/", target: example.com/namespaces/demo/Task/b, for: "793a911e"}
    ref.fn.kpt.dev/sink.apiVersion: example.com/v1
    ref.fn.kpt.dev/sink.kind: Task
    ref.fn.kpt.dev/sink.name: b # the nightly one
spec:
  sink:
    uri: http://jobs/b/
