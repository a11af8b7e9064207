apiVersion: apps/v1
kind: Deployment
metadata:
  name: reports
  namespace: shop
spec:
  selector:
    matchLabels:
      app: reports
  template:
    metadata:
      labels:
        app: reports
    spec:
      containers:
      - name: reports
        image: example.com/reports
        ports:
        - containerPort: 8080
        - containerPort: 9090
---
apiVersion: v1
kind: Service
metadata:
  name: reports-api
  namespace: shop
spec:
  selector:
    app: reports
  ports:
  - name: metrics
    port: 9090
  - name: http
    port: 8080
