apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: trigger-job
  annotations:
    config.kubernetes.io/apply-time-mutation: |
      - sourceRef: {group: my.batch.job, kind: JobDefinition, name: pi, namespace: demo}
        sourcePath: $.metadata.uid
        targetPath: $.spec.sink.uri
        token: ${sink0}
    fn.kpt.dev/resolved-sinks: |-
      version: 1
      sinks:
      - path: $.spec.sink
        was: |-
          ref:
            apiVersion: my.batch.job/v1alpha1
            kind: JobDefinition
            name: pi
        target: my.batch.job/namespaces/demo/JobDefinition/pi
        uri: http://runner.demo.svc.cluster.local:8080/pi/${sink0}
      mutations:
      - {path: $.spec.sink.uri, token: "${sink0}", from: sink}
spec:
  schedule: "@daily"
  sink:
    uri: http://runner.demo.svc.cluster.local:8080/pi/${sink0}
