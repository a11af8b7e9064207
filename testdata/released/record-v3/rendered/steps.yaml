apiVersion: flows.knative.dev/v1
kind: Sequence
metadata:
  name: steps
  annotations:
    ref.fn.kpt.dev/steps.0.apiVersion: example.com/v1
    ref.fn.kpt.dev/steps.0.kind: Task
    ref.fn.kpt.dev/steps.0.name: grind
    ref.fn.kpt.dev/steps.1.apiVersion: example.com/v1
    ref.fn.kpt.dev/steps.1.kind: Task
    ref.fn.kpt.dev/steps.1.name: grind # kpt-set: ${task}
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.steps[*]:
      - {slot: steps.0, uri: "http://east.test/grind/coarse/", target: example.com/namespaces/mill/Task/grind, for: "2ee8a544", sum: "176a6aed-84aa", flow: true}

      - {slot: steps.1, uri: "http://east.test/grind/coarse/", target: example.com/namespaces/mill/Task/grind, for: "2ee8a544", sum: "176a6aed-84aa"}
spec:
  steps:
  - uri: http://east.test/grind/coarse/
  - uri: http://east.test/grind/coarse/
