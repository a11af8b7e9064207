apiVersion: flows.knative.dev/v1
kind: Sequence
metadata:
  name: steps
  labels: &common {team: a}
  annotations: *common
spec:
  steps:
  - uri: http://first
    delivery: &delivery
      deadLetterSink:
        ref: {apiVersion: example.com/v1, kind: Task, name: a}
  - uri: http://second
    delivery:
      <<: *delivery
      retry: 3
