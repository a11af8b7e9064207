apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: ping
spec:
  sink:
    uri: http://elsewhere
