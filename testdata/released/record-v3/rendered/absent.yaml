apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: absent
  annotations:
    ref.fn.kpt.dev/sink.apiVersion: example.com/v1
    ref.fn.kpt.dev/sink.kind: Vault
    ref.fn.kpt.dev/sink.name: flour
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.sink: {uri: "https://east.test/vault/flour", target: example.com/namespaces/mill/Vault/flour, for: "5e7649b5", sum: a7a8b8d1-c939, absent: true, audience: east.test, CACerts: "sha256:7f7e89c635cf4cee", flow: true}
spec:
  sink:
    uri: https://east.test/vault/flour
    audience: east.test
    CACerts: |-
      -----BEGIN CERTIFICATE-----
      Zmlyc3Q=
      -----END CERTIFICATE-----
