apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: nightly
  namespace: shop
spec:
  schedule: "@daily"
  sink:
    ref:
      apiVersion: apps/v1
      kind: Deployment
      name: reports
    uri: /run
