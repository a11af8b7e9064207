apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: exact
spec:
  sink: {ref: {apiVersion: example.com/v1, kind: Task, name: grind} ,   uri: now}
