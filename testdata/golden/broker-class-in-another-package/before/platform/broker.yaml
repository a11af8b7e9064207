apiVersion: eventing.knative.dev/v1
kind: Broker
metadata:
  name: harvest
  namespace: farm
  annotations: {eventing.knative.dev/broker.class: RabbitMQBroker}
