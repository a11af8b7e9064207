apiVersion: v1
kind: ConfigMap
metadata:
  name: comments
  annotations:
    config.kubernetes.io/apply-time-mutation: |
      - sourceRef: {group: example.com, kind: Task, name: sift, namespace: mill}
        sourcePath: $.metadata.uid
        targetPath: $.data.url
        token: ${ref0}
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      mutations:
      - {path: $.data.url, token: "${ref0}", from: comment, was: "'to do'"}
data:
  url: 'http://east.test/${ref0}' # apply-time-mutation: http://east.test/${example.com/Task/sift:$.metadata.uid}
