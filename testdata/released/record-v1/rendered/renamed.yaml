apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: renamed
  annotations:
    fn.kpt.dev/resolved-sinks: |-
      version: 1
      sinks:
      - path: $.spec.sink
        was: "ref: {apiVersion: example.com/v1, kind: Task, name: bag}"
        target: example.com/namespaces/mill/Task/dev-bag
        renamed: true
        uri: http://east.test/dev-bag/paper/
spec:
  sink:
    uri: http://east.test/dev-bag/paper/
