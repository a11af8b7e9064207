apiVersion: flows.knative.dev/v1
kind: Sequence
metadata:
  name: twins
spec:
  steps:
  - uri: https://first.test
  # Patient.
  - ref: {apiVersion: example.com/v1, kind: Task, name: grind}
    delivery: {retry: 9}
  - ref: {apiVersion: example.com/v1, kind: Task, name: grind, namespace: mill}
  - uri: http://east.test/grind/coarse/
  reply:
    uri: http://east.test/grind/coarse/
