apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: dev
  labels: {environment: dev}
  annotations:
    config.kubernetes.io/local-config: "true"
data:
  gateway: {scheme: http, host: queues.dev.internal, port: 8080}
