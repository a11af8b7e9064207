# yaml-language-server: $schema=../../schema/sinkmapping.json
apiVersion: fn.kpt.dev/v1alpha1
kind: SinkMapping
metadata:
  name: sinks
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  defaultNamespace: shop
  rules:
  # Knative would send to port 80, whatever the Service listens on.
  - match: {apiVersion: v1, kind: Service}
    action: address
  - match: {group: queues.example.com, kind: Queue}
    url: "https://queues.example.com/{{ ref.namespace }}/{{ ref.name }}"
