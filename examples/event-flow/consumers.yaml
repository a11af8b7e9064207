apiVersion: v1
kind: Service
metadata:
  name: billing
spec:
  ports:
  - port: 3000
---
apiVersion: queues.example.com/v1
kind: Queue
metadata:
  name: unbilled
