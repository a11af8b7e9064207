apiVersion: fn.kpt.dev/v1alpha1
kind: SinkMapping
metadata:
  name: sinks
  annotations: {config.kubernetes.io/local-config: "true"}
spec:
  unmapped: address
  onDeferred: annotate
  defaultNamespace: mill
  clusterDomain: corp.test
  systemNamespace: events
  strict: true
  ignore:
  - code: join-drops-address
    match:
      apiVersion: example.com/v1
      kind: Fan
      name: fan
      namespace: mill
      labels: {team: bakers}
  - code: unknown-key
    match: {group: example.com}
  values: {zone: east, tier: none}
  valuesFrom:
  - {apiVersion: v1, kind: ConfigMap, name: tiers, namespace: mill}
  - {group: "", kind: ConfigMap, labels: {holds: overrides}, optional: true}
  macros: "{% macro host(name) %}{{ name }}.{{ values.zone }}.{{ clusterDomain }}{% endmacro %}"
  kinds:
  - {group: example.com, kind: Fan, scope: Namespaced, destinations: ["$.spec.outputs[*]"]}
  - {group: example.com, kind: Silo, scope: Cluster}
  - group: example.com
    kind: Task
    deferredFields: [$.spec.slot]
    readyWhen: object.status.phase == 'Running'
  knative:
    brokerClass: Kafka
    channelKind: KafkaChannel
    transportEncryption: strict
    oidc: true
    clusterLocalTLS: true
    importMapping: true
  rules:
  - match:
      apiVersion: example.com/v1
      kind: Task
      name: grind
      namespace: mill
      labels: {size: big}
    siblings:
      runner: {apiVersion: v1, kind: Service, name: "{{ ref.name }}-runner", namespace: mill}
      spare: {group: "", kind: Service, labels: {spare: "{{ ref.name }}"}, optional: true}
    url: "https://{{ host(runner.metadata.name) }}/{{ values.tier }}/{{ spare is none }}"
    audience: "{{ ref.name }}"
    CACerts: |
      -----BEGIN CERTIFICATE-----
      Zmlyc3Q=
      -----END CERTIFICATE-----
  - match: {group: example.com, kind: Task}
    url: "http://slots/{{ object.spec.slot }}"
  - match: {kind: Silo}
    external: true
    url: "http://silos/{{ ref.name }}"
  - match: {group: "", kind: Service}
    action: keep
  - match: {kind: Broker}
    action: address
