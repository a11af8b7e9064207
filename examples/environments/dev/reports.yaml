apiVersion: queues.example.com/v1
kind: Queue
metadata: {name: reports, namespace: dev}
spec: {}
---
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: nightly
  namespace: dev
spec:
  schedule: "0 3 * * *"
  sink:
    ref: {apiVersion: queues.example.com/v1, kind: Queue, name: reports}
