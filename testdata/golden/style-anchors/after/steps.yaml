apiVersion: flows.knative.dev/v1
kind: Sequence
metadata:
  name: steps
  labels: &common {team: a}
  annotations:
    team: a
    fn.kpt.dev/resolved-sinks: |-
      version: 1
      sinks:
      - path: $.spec.steps[0].delivery.deadLetterSink
        was: "ref: {apiVersion: example.com/v1, kind: Task, name: a}"
        target: example.com/namespaces/demo/Task/a
        uri: http://jobs/a/
      - path: $.spec.steps[1].delivery.deadLetterSink
        was: "ref: {apiVersion: example.com/v1, kind: Task, name: a}"
        target: example.com/namespaces/demo/Task/a
        uri: http://jobs/a/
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
