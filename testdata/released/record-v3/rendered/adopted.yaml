apiVersion: v1
kind: ConfigMap
metadata:
  name: adopted
  annotations:
    config.kubernetes.io/apply-time-mutation: |
      - sourceRef: {group: example.com, kind: Task, name: sift, namespace: mill}
        sourcePath: $.metadata.uid
        targetPath: $.data.id
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      mutations:
      - {path: $.data.id, from: comment, adopted: true}
data:
  id: "" # apply-time-mutation: ${example.com/Task/sift:$.metadata.uid}
