apiVersion: flows.knative.dev/v1
kind: Sequence
metadata:
  name: steps
  annotations:
    fn.kpt.dev/resolved-sinks: |-
      version: 2
      $.spec.steps[0]: {uri: "http://gateway", target: example.com/namespaces/demo/Task/b, for: "793a911e", of: 1, slot: steps.1, audience: b, flow: true}
    ref.fn.kpt.dev/steps.1.apiVersion: example.com/v1
    ref.fn.kpt.dev/steps.1.kind: Task
    ref.fn.kpt.dev/steps.1.name: b
spec:
  steps:
  - uri: http://gateway
    audience: b
