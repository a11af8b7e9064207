apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: ping
  annotations:
    ref.fn.kpt.dev/sink.apiVersion: v1
    ref.fn.kpt.dev/sink.kind: Service
    ref.fn.kpt.dev/sink.name: a # the nightly one
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.sink: {uri: "http://a.own.svc.cluster.local", target: /namespaces/own/Service/a, for: "3e105779", sum: "63eeb3e6-7a2f"}
spec:
  sink:
    uri: http://a.own.svc.cluster.local
---
{apiVersion: v1, kind: Service, metadata: {name: a}}
