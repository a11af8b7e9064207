apiVersion: sources.knative.dev/v1
kind: KafkaSource
metadata: {name: parcels, namespace: warehouse}
spec:
  topics: [parcels]
  sink:
    ref: {apiVersion: flows.knative.dev/v1, kind: Sequence, name: returns}
---
apiVersion: flows.knative.dev/v1
kind: Sequence
metadata: {name: returns, namespace: warehouse}
spec:
  channelTemplate: {apiVersion: messaging.knative.dev/v1, kind: KafkaChannel}
  steps:
  - ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: inspect}
  - ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: restock}
