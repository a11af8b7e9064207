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
    ref.fn.kpt.dev/sink.apiVersion: example.com/v1
    ref.fn.kpt.dev/sink.kind: Task
    ref.fn.kpt.dev/sink.name: sift
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.sink: {uri: "http://east.test/${sink0}", target: example.com/namespaces/mill/Task/sift, for: "9fe8618d", sum: "650a3ca0-f7fa", flow: true}
      mutations:
      - {path: $.spec.sink.uri, token: "${sink0}", from: sink}
spec:
  sink:
    uri: http://east.test/${sink0}
