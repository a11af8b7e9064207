apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: anchored
  labels: {task: &task grind}
  annotations:
    ref.fn.kpt.dev/sink.apiVersion: example.com/v1
    ref.fn.kpt.dev/sink.kind: Task
    ref.fn.kpt.dev/sink.name: grind
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.sink: {uri: "http://east.test/grind/coarse/", target: example.com/namespaces/mill/Task/grind, for: "2ee8a544", sum: "176a6aed-84aa", was: "ref: {apiVersion: example.com/v1, kind: Task, name: *task}"}
spec:
  sink:
    uri: http://east.test/grind/coarse/
