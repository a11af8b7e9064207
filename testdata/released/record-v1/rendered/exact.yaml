apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: exact
  annotations:
    fn.kpt.dev/resolved-sinks: |-
      version: 1
      sinks:
      - path: $.spec.sink
        was: "ref: {apiVersion: example.com/v1, kind: Task, name: grind}"
        cut: {index: 0, exact: "ref: {apiVersion: example.com/v1, kind: Task, name: grind} ,   "}
        relative: now
        target: example.com/namespaces/mill/Task/grind
        uri: http://east.test/grind/coarse/now
spec:
  sink: {uri: "http://east.test/grind/coarse/now"}
