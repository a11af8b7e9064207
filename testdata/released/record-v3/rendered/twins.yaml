apiVersion: flows.knative.dev/v1
kind: Sequence
metadata:
  name: twins
  annotations:
    ref.fn.kpt.dev/steps.1.apiVersion: example.com/v1
    ref.fn.kpt.dev/steps.1.kind: Task
    ref.fn.kpt.dev/steps.1.name: grind
    ref.fn.kpt.dev/steps.2.apiVersion: example.com/v1
    ref.fn.kpt.dev/steps.2.kind: Task
    ref.fn.kpt.dev/steps.2.name: grind
    ref.fn.kpt.dev/steps.2.namespace: mill
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.steps[*]:
      - {}

      - {slot: steps.1, uri: "http://east.test/grind/coarse/", target: example.com/namespaces/mill/Task/grind, for: "2ee8a544", sum: "176a6aed-84aa", with: "7424d04d", note: d6dd1261, flow: true}

      - {slot: steps.2, uri: "http://east.test/grind/coarse/", target: example.com/namespaces/mill/Task/grind, for: "4e77f7bd", sum: "176a6aed-84aa", with: "0ac21a3e", flow: true}

      - {own: "http://east.test/grind/coarse/", with: "0ac21a3e"}

      $.spec.reply: {own: "http://east.test/grind/coarse/"}
spec:
  steps:
  - uri: https://first.test
  # Patient.
  - uri: http://east.test/grind/coarse/
    delivery: {retry: 9}
  - uri: http://east.test/grind/coarse/
  - uri: http://east.test/grind/coarse/
  reply:
    uri: http://east.test/grind/coarse/
