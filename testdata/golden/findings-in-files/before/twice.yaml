apiVersion: eventing.knative.dev/v1
kind: Trigger
kind: Broker
spec: {broker: default}
