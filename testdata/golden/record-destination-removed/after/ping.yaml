apiVersion: example.com/v1
kind: Relay
metadata:
  name: ping
spec:
  size: 1
