apiVersion: v1
kind: ConfigMap
metadata:
  name: adopted
  annotations:
    config.kubernetes.io/apply-time-mutation: |
      - sourceRef: {group: example.com, kind: Task, name: sift, namespace: mill}
        sourcePath: $.metadata.uid
        targetPath: $.data.id
data:
  id: "" # apply-time-mutation: ${example.com/Task/sift:$.metadata.uid}
