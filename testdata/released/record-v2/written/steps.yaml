apiVersion: flows.knative.dev/v1
kind: Sequence
metadata:
  name: steps
spec:
  steps:
  - ref: {apiVersion: example.com/v1, kind: Task, name: grind}
  - ref:
      apiVersion: example.com/v1
      kind: Task
      name: grind # kpt-set: ${task}
