apiVersion: v1
kind: ConfigMap
metadata:
  name: conn
data:
  url: 'unset'
