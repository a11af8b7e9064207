apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: absent
  annotations:
    fn.kpt.dev/resolved-sinks: |-
      version: 1
      sinks:
      - path: $.spec.sink
        was: "ref: {apiVersion: example.com/v1, kind: Vault, name: flour}"
        target: example.com/namespaces/mill/Vault/flour
        absent: true
        uri: https://east.test/vault/flour
        audience: east.test
        CACerts: sha256:7f7e89c635cf4cee
spec:
  sink:
    uri: https://east.test/vault/flour
    audience: east.test
    CACerts: |-
      -----BEGIN CERTIFICATE-----
      Zmlyc3Q=
      -----END CERTIFICATE-----
