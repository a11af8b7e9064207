apiVersion: flows.knative.dev/v1
kind: Sequence
metadata:
  name: steps
  annotations:
    config.kubernetes.io/apply-time-mutation: |
      - sourceRef: {group: example.com, kind: Task, name: b, namespace: demo}
        sourcePath: $.metadata.uid
        targetPath: $.spec.steps[1].uri
        token: ${sink0}
      - sourceRef: {group: example.com, kind: Task, name: a, namespace: demo}
        sourcePath: $.metadata.uid
        targetPath: $.spec.steps[2].uri
        token: ${sink1}
    fn.kpt.dev/resolved-sinks: |-
      version: 1
      sinks:
      - path: $.spec.steps[1]
        was: "ref: {apiVersion: example.com/v1, kind: Task, name: b}"
        target: example.com/namespaces/demo/Task/b
        uri: http://jobs/b/${sink0}
      - path: $.spec.steps[2]
        was: "ref: {apiVersion: example.com/v1, kind: Task, name: a}"
        target: example.com/namespaces/demo/Task/a
        uri: http://jobs/a/${sink1}
      mutations:
      - {path: "$.spec.steps[1].uri", token: "${sink0}", from: sink}
      - {path: "$.spec.steps[2].uri", token: "${sink1}", from: sink}
spec:
  steps:
  - uri: http://first
  - uri: http://jobs/b/${sink0}
  - uri: http://jobs/a/${sink1}
