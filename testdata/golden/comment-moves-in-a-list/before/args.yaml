apiVersion: example.com/v1
kind: App
metadata:
  name: app
  annotations:
    config.kubernetes.io/apply-time-mutation: |
      - sourceRef: {group: example.com, kind: Task, name: a, namespace: demo}
        sourcePath: $.metadata.uid
        targetPath: $.args[0]
        token: ${ref0}
      - sourceRef: {group: example.com, kind: Task, name: b, namespace: demo}
        sourcePath: $.metadata.uid
        targetPath: $.args[1]
        token: ${ref1}
    fn.kpt.dev/resolved-sinks: |-
      version: 1
      mutations:
      - {path: "$.args[0]", token: "${ref0}", from: comment, was: one}
      - {path: "$.args[1]", token: "${ref1}", from: comment, was: two}
args:
- new
- "-a=${ref0}" # apply-time-mutation: -a=${example.com/Task/a:$.metadata.uid}
- "-b=${ref1}" # apply-time-mutation: -b=${example.com/Task/b:$.metadata.uid}
