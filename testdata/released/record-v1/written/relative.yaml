apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: relative
  annotations: {}
spec:
  sink:
    uri: 'run'

    # Where the grain goes.
    ref: {apiVersion: example.com/v1, kind: Task, name: grind}
