apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: prod
  labels: {environment: prod}
  annotations:
    config.kubernetes.io/local-config: "true"
data:
  gateway: {host: queues.example.com}
  audience: queue-gateway
