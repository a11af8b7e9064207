apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: relative
  annotations:
    ref.fn.kpt.dev/sink.apiVersion: example.com/v1
    ref.fn.kpt.dev/sink.kind: Task
    ref.fn.kpt.dev/sink.name: grind
    ref.fn.kpt.dev/sink.uri: run
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.sink: {uri: "http://east.test/grind/coarse/run", target: example.com/namespaces/mill/Task/grind, for: "7aa7ac62", sum: b5946d16-84aa, flow: true, cut: {index: 1, gap: 2}, relativeSpelling: "'run'"}
      spellings: {$.metadata.annotations: "{}"}
spec:
  sink:
    uri: 'http://east.test/grind/coarse/run'

    # Where the grain goes.
