apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: absent
spec:
  sink:
    ref: {apiVersion: example.com/v1, kind: Vault, name: flour}
