apiVersion: queues.example.com/v1
kind: Queue
metadata: {name: reports, namespace: prod}
spec: {tier: fast}
---
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: nightly
  namespace: prod
spec:
  schedule: "0 3 * * *"
  sink:
    ref: {apiVersion: queues.example.com/v1, kind: Queue, name: reports}
