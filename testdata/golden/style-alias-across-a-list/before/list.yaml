apiVersion: v1
kind: List
items:
- apiVersion: sources.knative.dev/v1
  kind: PingSource
  metadata:
    name: first
  spec:
    sink:
      ref: &task {apiVersion: example.com/v1, kind: Task, name: a}
- apiVersion: sources.knative.dev/v1
  kind: PingSource
  metadata:
    name: second
  spec:
    sink:
      ref: *task
