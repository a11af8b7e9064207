apiVersion: fn.kpt.dev/v1alpha1
kind: SinkMapping
metadata:
  name: sinks
  annotations: {config.kubernetes.io/local-config: "true"}
spec:
  defaultNamespace: mill
  onDeferred: annotate
  values: {host: east.test, certificate: first}
  fields:
  - match: {kind: ConfigMap, name: conn}
    path: $.data.url
    ref: {apiVersion: example.com/v1, kind: Task, name: grind}
  - match: {kind: Pod, name: scale}
    env: URL
    ref: {apiVersion: example.com/v1, kind: Task, name: grind}
  rules:
  - match: {kind: Task, name: sift}
    url: "http://{{ values.host }}/{{ object.metadata.uid }}"
  - match: {kind: Task, name: weigh}
    url: "http://{{ values.host }}/{{ object.status.ticket }}"
  - match: {kind: Task}
    url: "http://{{ values.host }}/{{ ref.name }}/{{ object.spec.queue }}/"
  - match: {kind: Vault}
    external: true
    url: "https://{{ values.host }}/vault/{{ ref.name }}"
    audience: "{{ values.host }}"
    CACerts: |
      -----BEGIN CERTIFICATE-----
      {{ values.certificate | b64encode }}
      -----END CERTIFICATE-----
