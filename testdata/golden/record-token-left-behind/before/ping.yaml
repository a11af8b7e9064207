apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: ping
  annotations:
    config.kubernetes.io/apply-time-mutation: |
      - sourceRef: {group: example.com, kind: Task, name: a, namespace: demo}
        sourcePath: $.metadata.uid
        targetPath: $.spec.sink.uri
        token: ${sink0}
    fn.kpt.dev/resolved-sinks: |-
      version: 1
      sinks:
      - path: $.spec.sink
        was: |-
          ref:
            apiVersion: example.com/v1
            kind: Task
            name: a # the nightly one
        target: example.com/namespaces/demo/Task/a
        uri: http://jobs/a/${sink0}
      mutations:
      - {path: $.spec.sink.uri, token: "${sink0}", from: sink}
spec:
  sink:
    uri: http://elsewhere/${sink0}
