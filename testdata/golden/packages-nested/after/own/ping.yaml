apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: own
  annotations:
    ref.fn.kpt.dev/sink.apiVersion: v1
    ref.fn.kpt.dev/sink.kind: Service
    ref.fn.kpt.dev/sink.name: a # the nightly one
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.sink: {uri: "http://a.demo.svc.own.local", target: /namespaces/demo/Service/a, for: "3e105779", sum: "1ac3bfeb-9827"}
spec:
  sink:
    uri: http://a.demo.svc.own.local
---
{apiVersion: v1, kind: Service, metadata: {name: a}}
