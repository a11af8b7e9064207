apiVersion: v1
kind: ConfigMap
data: [
