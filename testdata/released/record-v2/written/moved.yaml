apiVersion: flows.knative.dev/v1
kind: Sequence
metadata:
  name: moved
spec:
  steps:
  - ref: {apiVersion: example.com/v1, kind: Task, name: sift}
  - ref: {apiVersion: example.com/v1, kind: Task, name: grind}
---
apiVersion: v1
kind: Pod
metadata:
  name: scale
spec:
  containers:
  - name: main
    env:
    - {name: URL, value: unset}
