apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: anchored
  labels: {task: &task grind}
spec:
  sink:
    ref: {apiVersion: example.com/v1, kind: Task, name: *task}
