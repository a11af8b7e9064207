apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: plain
  annotations:
    ref.fn.kpt.dev/sink.apiVersion: example.com/v1
    ref.fn.kpt.dev/sink.kind: Task
    ref.fn.kpt.dev/sink.name: grind # the big stone
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.sink: {uri: "http://east.test/grind/coarse/", target: example.com/namespaces/mill/Task/grind, for: "2ee8a544", sum: "176a6aed-84aa"}
spec:
  sink:
    uri: http://east.test/grind/coarse/
