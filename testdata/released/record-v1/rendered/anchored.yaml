apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: anchored
  labels: {task: &task grind}
  annotations:
    fn.kpt.dev/resolved-sinks: |-
      version: 1
      sinks:
      - path: $.spec.sink
        was: "ref: {apiVersion: example.com/v1, kind: Task, name: *task}"
        ref: {apiVersion: example.com/v1, kind: Task, name: grind}
        target: example.com/namespaces/mill/Task/grind
        uri: http://east.test/grind/coarse/
spec:
  sink:
    uri: http://east.test/grind/coarse/
