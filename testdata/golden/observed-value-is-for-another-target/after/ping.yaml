apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: ping
  annotations:
    ref.fn.kpt.dev/sink.apiVersion: example.com/v1
    ref.fn.kpt.dev/sink.kind: Task
    ref.fn.kpt.dev/sink.name: b # the nightly one
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.sink: {uri: "http://jobs/b/${sink0}", target: example.com/namespaces/demo/Task/b, for: "793a911e", sum: "63ae295d-3b6c"}
      mutations:
      - {path: $.spec.sink.uri, token: "${sink0}", from: sink}
    config.kubernetes.io/apply-time-mutation: |
      - sourceRef: {group: example.com, kind: Task, name: b, namespace: demo}
        sourcePath: $.metadata.uid
        targetPath: $.spec.sink.uri
        token: ${sink0}
spec:
  sink:
    uri: http://jobs/b/${sink0}
