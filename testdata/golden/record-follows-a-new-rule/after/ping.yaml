apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: ping
  annotations:
    fn.kpt.dev/resolved-sinks: |-
      version: 2
      $.spec.sink: {uri: "http://jobs/a/${sink0}", target: example.com/namespaces/demo/Task/a, for: "6e6d162d"}
      mutations:
      - {path: $.spec.sink.uri, token: "${sink0}", from: sink}
    config.kubernetes.io/apply-time-mutation: |
      - sourceRef: {group: example.com, kind: Task, name: a, namespace: demo}
        sourcePath: $.metadata.uid
        targetPath: $.spec.sink.uri
        token: ${sink0}
    ref.fn.kpt.dev/sink.apiVersion: example.com/v1
    ref.fn.kpt.dev/sink.kind: Task
    ref.fn.kpt.dev/sink.name: a # the nightly one
spec:
  sink:
    uri: http://jobs/a/${sink0}
