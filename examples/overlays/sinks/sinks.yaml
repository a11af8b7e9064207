# yaml-language-server: $schema=../../../schema/sinkmapping.json
apiVersion: fn.kpt.dev/v1alpha1
kind: SinkMapping
metadata:
  name: sinks
  annotations:
    config.kubernetes.io/function: |
      exec: {path: resolve-sinks, args: [--final]}
spec:
  onDeferred: keep # Argo CD and Flux fill no tokens
  rules:
  - match: {group: my.batch.job, kind: JobDefinition}
    siblings:
      runner: {apiVersion: v1, kind: Service, labels: {app: job-runner}}
    url: "http://{{ runner.metadata.name }}.{{ ref.namespace }}.svc.{{ clusterDomain }}:{{ runner.spec.ports[0].port }}/{{ ref.name }}"
