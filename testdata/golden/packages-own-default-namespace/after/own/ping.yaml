apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: ping
  annotations:
    fn.kpt.dev/resolved-sinks: |-
      version: 1
      sinks:
      - path: $.spec.sink
        was: |-
          ref:
            apiVersion: v1
            kind: Service
            name: a # the nightly one
        target: /namespaces/own/Service/a
        uri: http://a.own.svc.cluster.local
spec:
  sink:
    uri: http://a.own.svc.cluster.local
---
{apiVersion: v1, kind: Service, metadata: {name: a}}
