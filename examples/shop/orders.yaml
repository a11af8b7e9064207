apiVersion: sources.knative.dev/v1
kind: KafkaSource
metadata: {name: checkout, namespace: shop}
spec:
  topics: [checkout]
  sink:
    ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: orders}
---
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata: {name: nightly, namespace: shop}
spec:
  schedule: "0 2 * * *"
  sink:
    ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: orders}
---
apiVersion: eventing.knative.dev/v1
kind: Broker
metadata: {name: orders, namespace: shop}
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata: {name: bill, namespace: shop}
spec:
  broker: orders
  filter:
    attributes: {type: placed}
  subscriber:
    ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: billing}
  delivery:
    retry: 3
    deadLetterSink:
      ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: unbilled}
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata: {name: notify, namespace: shop}
spec:
  broker: orders
  filter:
    attributes: {type: shipped}
  subscriber:
    # Misspelt, to show a finding.
    ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailr}
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata: {name: audit, namespace: shop}
spec:
  broker: orders
  subscriber:
    uri: https://example.com
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata: {name: ship, namespace: shop}
spec:
  broker: orders
  filter:
    attributes: {type: paid}
  subscriber:
    ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: packing, namespace: warehouse}
