apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: ping
spec:
  sink:
    ref:
      apiVersion: v1
      kind: Service
      name: a # the nightly one
---
{apiVersion: v1, kind: Service, metadata: {name: a}}
