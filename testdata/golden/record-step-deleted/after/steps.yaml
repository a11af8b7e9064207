apiVersion: flows.knative.dev/v1
kind: Sequence
metadata:
  name: steps
  annotations:
    fn.kpt.dev/resolved-sinks: |-
      version: 1
      sinks:
      - path: $.spec.steps[0]
        was: "ref: {apiVersion: example.com/v1, kind: Task, name: b}"
        target: example.com/namespaces/demo/Task/b
        uri: http://gateway
        audience: b
spec:
  steps:
  - uri: http://gateway
    audience: b
