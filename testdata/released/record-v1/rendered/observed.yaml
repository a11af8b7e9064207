apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: observed
  annotations:
    fn.kpt.dev/resolved-sinks: |-
      version: 1
      sinks:
      - path: $.spec.sink
        was: "ref: {apiVersion: example.com/v1, kind: Task, name: weigh}"
        target: example.com/namespaces/mill/Task/weigh
        uri: http://east.test/t-41
        observed: [{source: example.com/namespaces/mill/Task/weigh, path: $.status.ticket, value: t-41}]
spec:
  sink:
    uri: http://east.test/t-41
