apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: plain
spec:
  sink:
    ref:
      apiVersion: example.com/v1
      kind: Task
      name: grind # the big stone
