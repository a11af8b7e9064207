apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: ping
  annotations:
    ref.fn.kpt.dev/sink.apiVersion: example.com/v1
    ref.fn.kpt.dev/sink.kind: Task
    ref.fn.kpt.dev/sink.name: a # the nightly one
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.sink: {uri: "http://jobs/a/${sink0}", target: example.com/namespaces/demo/Task/a, for: "6e6d162d", sum: "5189e3f4-8a49"}
      mutations:
      - {path: $.spec.sink.uri, token: "${sink0}", from: sink}
    config.kubernetes.io/apply-time-mutation: |
      - sourceRef: {group: example.com, kind: Task, name: a, namespace: demo}
        sourcePath: $.metadata.uid
        targetPath: $.spec.sink.uri
        token: ${sink0}
spec:
  sink:
    uri: http://jobs/a/${sink0}
