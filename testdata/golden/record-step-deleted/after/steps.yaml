apiVersion: flows.knative.dev/v1
kind: Sequence
metadata:
  name: steps
  annotations:
    ref.fn.kpt.dev/steps.1.apiVersion: example.com/v1
    ref.fn.kpt.dev/steps.1.kind: Task
    ref.fn.kpt.dev/steps.1.name: b
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.steps[*]:
      - {slot: steps.1, uri: "http://gateway", target: example.com/namespaces/demo/Task/b, for: "793a911e", sum: fb0ff819-3b6c, audience: b, flow: true}
spec:
  steps:
  - uri: http://gateway
    audience: b
