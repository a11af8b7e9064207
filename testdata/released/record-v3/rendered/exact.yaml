apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: exact
  annotations:
    ref.fn.kpt.dev/sink.apiVersion: example.com/v1
    ref.fn.kpt.dev/sink.kind: Task
    ref.fn.kpt.dev/sink.name: grind
    ref.fn.kpt.dev/sink.uri: now
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.sink: {uri: "http://east.test/grind/coarse/now", target: example.com/namespaces/mill/Task/grind, for: b7656ad1, sum: efef40b2-84aa, flow: true, cut: {index: 0, exact: "ref: {apiVersion: example.com/v1, kind: Task, name: grind} ,   "}}
spec:
  sink: {uri: "http://east.test/grind/coarse/now"}
