apiVersion: v1
kind: Service
metadata:
  name: runner
  labels:
    app: job-runner
spec:
  selector:
    app: job-runner
  ports:
  - name: http
    port: 8080
