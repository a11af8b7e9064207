apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations:
    config.kubernetes.io/apply-time-mutation: |
      # Written by hand.
      - {sourceRef: {group: example.com, kind: Task, name: b, namespace: demo}, sourcePath: $.metadata.uid, targetPath: $.data.mine}
data:
  mine: ""
  id: "" # apply-time-mutation: ${example.com/Task/a:$.metadata.uid}
  url: todo # apply-time-mutation: http://jobs/${example.com/Task/a:$.metadata.uid}
