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
    ref.fn.kpt.dev/sink.apiVersion: my.batch.job/v1alpha1
    ref.fn.kpt.dev/sink.kind: JobDefinition
    ref.fn.kpt.dev/sink.name: pi
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.sink: {uri: "http://runner.demo.svc.cluster.local:8080/pi/${sink0}", target: my.batch.job/namespaces/demo/JobDefinition/pi, for: "791b924f", sum: fbae9761-4683}
      mutations:
      - {path: $.spec.sink.uri, token: "${sink0}", from: sink}
spec:
  schedule: "@daily"
  sink:
    uri: http://runner.demo.svc.cluster.local:8080/pi/${sink0}
