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
    ref.fn.kpt.dev/steps.1.apiVersion: example.com/v1
    ref.fn.kpt.dev/steps.1.kind: Task
    ref.fn.kpt.dev/steps.1.name: b
    ref.fn.kpt.dev/steps.0.apiVersion: example.com/v1
    ref.fn.kpt.dev/steps.0.kind: Task
    ref.fn.kpt.dev/steps.0.name: a
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.steps[*]:
      - {}

      - {slot: steps.1, uri: "http://jobs/b/${sink0}", target: example.com/namespaces/demo/Task/b, for: "793a911e", sum: "63ae295d-3b6c", flow: true}

      - {slot: steps.0, uri: "http://jobs/a/${sink1}", target: example.com/namespaces/demo/Task/a, for: "6e6d162d", sum: "98314d8b-8a49", flow: true}
      mutations:
      - {path: "$.spec.steps[1].uri", token: "${sink0}", from: sink}
      - {path: "$.spec.steps[2].uri", token: "${sink1}", from: sink}
spec:
  steps:
  - uri: http://first
  - uri: http://jobs/b/${sink0}
  - uri: http://jobs/a/${sink1}
