apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: ping
  annotations:
    ref.fn.kpt.dev/sink.apiVersion: example.com/v1
    ref.fn.kpt.dev/sink.kind: Task
    ref.fn.kpt.dev/sink.name: a # the nightly one
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.sink: {uri: "http://runner/a/", target: example.com/namespaces/demo/Task/a, for: "6e6d162d", sum: a7ad59b4-8a49}
spec:
  sink:
    uri: http://runner/a/
