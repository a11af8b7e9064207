apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations:
    config.kubernetes.io/apply-time-mutation: |
      # Written by hand.
      - {sourceRef: {group: example.com, kind: Task, name: b, namespace: demo}, sourcePath: $.metadata.uid, targetPath: $.data.mine}
      - sourceRef: {group: example.com, kind: Task, name: a, namespace: demo}
        sourcePath: $.metadata.uid
        targetPath: $.data.id
      - sourceRef: {group: example.com, kind: Task, name: a, namespace: demo}
        sourcePath: $.metadata.uid
        targetPath: $.data.url
        token: ${ref1}
    fn.kpt.dev/resolved-sinks: |-
      version: 1
      mutations:
      - {path: $.data.id, from: comment}
      - {path: $.data.url, token: "${ref1}", from: comment, was: todo}
data:
  mine: ""
  id: "" # apply-time-mutation: ${example.com/Task/a:$.metadata.uid}
  url: http://jobs/${ref1} # apply-time-mutation: http://jobs/${example.com/Task/a:$.metadata.uid}
