apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations:
    config.kubernetes.io/apply-time-mutation: |
      # Written by hand.
      - {sourceRef: {group: example.com, kind: Task, name: b, namespace: demo}, sourcePath: $.metadata.uid, targetPath: $.data.mine}
      - sourceRef: {group: example.com, kind: Task, name: b, namespace: demo}
        sourcePath: $.metadata.uid
        targetPath: $.data.url
        token: ${ref0}
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      mutations:
      - {path: $.data.url, token: "${ref0}", from: comment, was: todo}
data:
  mine: ""
  id: ""
  url: http://jobs/${ref0} # apply-time-mutation: http://jobs/${example.com/Task/b:$.metadata.uid}
