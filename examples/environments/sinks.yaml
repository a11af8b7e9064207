# yaml-language-server: $schema=../../schema/sinkmapping.json
apiVersion: fn.kpt.dev/v1alpha1
kind: SinkMapping
metadata:
  name: sinks
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  values:
    gateway: {scheme: https, port: 443}
  valuesFrom:
  - apiVersion: apiextensions.crossplane.io/v1beta1
    kind: EnvironmentConfig
    labels: {environment: "{{ ref.namespace }}"}
  macros: |
    {% macro gateway() -%}
      {{ values.gateway.scheme }}://{{ values.gateway.host }}:{{ values.gateway.port }}
    {%- endmacro %}
  rules:
  - match: {group: queues.example.com, kind: Queue}
    url: "{{ gateway() }}/{{ object.spec.tier | default('bulk') | lookup({'fast': 'express', 'bulk': 'batch'}) }}/{{ ref.name }}"
    audience: "{{ values.audience | default('') }}"
