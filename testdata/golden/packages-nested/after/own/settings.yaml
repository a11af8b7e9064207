apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations:
    config.kubernetes.io/apply-time-mutation: |
      - sourceRef: {group: example.com, kind: Task, name: a, namespace: demo}
        sourcePath: $.metadata.uid
        targetPath: $.data.id
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      mutations:
      - {path: $.data.id, from: {object: id}, above: 1}
data:
  id: ""
