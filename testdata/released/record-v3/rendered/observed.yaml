apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: observed
  annotations:
    ref.fn.kpt.dev/sink.apiVersion: example.com/v1
    ref.fn.kpt.dev/sink.kind: Task
    ref.fn.kpt.dev/sink.name: weigh
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.sink: {uri: "http://east.test/t-41", target: example.com/namespaces/mill/Task/weigh, for: "67eff5bc", sum: "8daca845-8581", observed: [{source: example.com/namespaces/mill/Task/weigh, path: $.status.ticket, value: t-41, seal: "31657e1e"}], flow: true}
spec:
  sink:
    uri: http://east.test/t-41
