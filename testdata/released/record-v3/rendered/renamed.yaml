apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: renamed
  annotations:
    ref.fn.kpt.dev/sink.apiVersion: example.com/v1
    ref.fn.kpt.dev/sink.kind: Task
    ref.fn.kpt.dev/sink.name: bag
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.sink: {uri: "http://east.test/dev-bag/paper/", target: example.com/namespaces/mill/Task/dev-bag, for: "9c825aa6", sum: "84706cac-6e87", renamed: true, flow: true}
spec:
  sink:
    uri: http://east.test/dev-bag/paper/
