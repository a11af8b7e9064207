apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: relative
  annotations:
    fn.kpt.dev/resolved-sinks: |-
      version: 1
      sinks:
      - path: $.spec.sink
        was: "ref: {apiVersion: example.com/v1, kind: Task, name: grind}"
        cut: {index: 1, gap: 2}
        relative: run
        relativeSpelling: "'run'"
        target: example.com/namespaces/mill/Task/grind
        uri: http://east.test/grind/coarse/run
      spellings: {$.metadata.annotations: "{}"}
spec:
  sink:
    uri: 'http://east.test/grind/coarse/run'

    # Where the grain goes.
