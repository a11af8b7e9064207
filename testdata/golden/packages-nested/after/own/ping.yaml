apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: own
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
        target: /namespaces/demo/Service/a
        uri: http://a.demo.svc.own.local
spec:
  sink:
    uri: http://a.demo.svc.own.local
---
{apiVersion: v1, kind: Service, metadata: {name: a}}
