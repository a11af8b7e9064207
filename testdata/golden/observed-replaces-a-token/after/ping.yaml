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
      $.spec.sink: {uri: "http://jobs/a/u-1", target: example.com/namespaces/demo/Task/a, for: "6e6d162d", sum: "1c6ddaf1-8a49", observed: [{source: example.com/namespaces/demo/Task/a, path: $.metadata.uid, value: u-1, seal: "0054717f"}]}
spec:
  sink:
    uri: http://jobs/a/u-1
