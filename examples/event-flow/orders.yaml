apiVersion: sources.knative.dev/v1
kind: KafkaSource
metadata:
  name: checkout
spec:
  topics: [checkout]
  sink:
    ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: orders}
---
apiVersion: eventing.knative.dev/v1
kind: Broker
metadata:
  name: orders
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: bill
spec:
  broker: orders
  subscriber:
    ref: {apiVersion: v1, kind: Service, name: billing}
    uri: /events
  delivery:
    deadLetterSink:
      ref: {apiVersion: queues.example.com/v1, kind: Queue, name: unbilled}
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: audit
spec:
  broker: orders
  subscriber:
    uri: https://audit.example.com/orders
