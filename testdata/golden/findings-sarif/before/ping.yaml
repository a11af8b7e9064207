apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: ping
spec:
  sink:
    ref:
      apiVersion: example.com/v1
      kind: Task
      name: a # the nightly one
