apiVersion: flows.knative.dev/v1
kind: Sequence
metadata:
  name: steps
  labels: &common {team: a}
  annotations:
    team: a
    ref.fn.kpt.dev/steps.0.delivery.deadLetterSink.apiVersion: example.com/v1
    ref.fn.kpt.dev/steps.0.delivery.deadLetterSink.kind: Task
    ref.fn.kpt.dev/steps.0.delivery.deadLetterSink.name: a
    ref.fn.kpt.dev/steps.1.delivery.deadLetterSink.apiVersion: example.com/v1
    ref.fn.kpt.dev/steps.1.delivery.deadLetterSink.kind: Task
    ref.fn.kpt.dev/steps.1.delivery.deadLetterSink.name: a
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.steps[*].delivery.deadLetterSink:
      - {slot: steps.0.delivery.deadLetterSink, uri: "http://jobs/a/", target: example.com/namespaces/demo/Task/a, for: "6e6d162d", sum: "39b63d20-8a49", flow: true}

      - {slot: steps.1.delivery.deadLetterSink, uri: "http://jobs/a/", target: example.com/namespaces/demo/Task/a, for: "6e6d162d", sum: "39b63d20-8a49", flow: true}
      spellings: {$.metadata.annotations: "*common"}
spec:
  steps:
  - uri: http://first
    delivery: &delivery
      deadLetterSink:
        uri: http://jobs/a/
  - uri: http://second
    delivery:
      <<: *delivery
      retry: 3
