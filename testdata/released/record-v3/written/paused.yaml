apiVersion: flows.knative.dev/v1
kind: Sequence
metadata:
  name: paused
spec:
  steps:
  # - uri: http://east.test/grind/coarse/
  - ref: {apiVersion: example.com/v1, kind: Task, name: sift}
