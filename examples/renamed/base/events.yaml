apiVersion: eventing.knative.dev/v1
kind: Broker
metadata:
  name: orders
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: archive
spec:
  broker: orders
  subscriber:
    uri: https://archive.example.com
