apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: renamed
spec:
  sink:
    ref: {apiVersion: example.com/v1, kind: Task, name: bag}
