apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: token
  annotations:
    config.kubernetes.io/apply-time-mutation: |
      - sourceRef: {group: example.com, kind: Task, name: sift, namespace: mill}
        sourcePath: $.metadata.uid
        targetPath: $.spec.sink.uri
        token: ${sink0}
    fn.kpt.dev/resolved-sinks: |-
      version: 1
      sinks:
      - path: $.spec.sink
        was: "ref: {apiVersion: example.com/v1, kind: Task, name: sift}"
        target: example.com/namespaces/mill/Task/sift
        uri: http://east.test/${sink0}
      mutations:
      - {path: $.spec.sink.uri, token: "${sink0}", from: sink}
spec:
  sink:
    uri: http://east.test/${sink0}
