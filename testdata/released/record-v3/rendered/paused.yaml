apiVersion: flows.knative.dev/v1
kind: Sequence
metadata:
  name: paused
  annotations:
    config.kubernetes.io/apply-time-mutation: |
      - sourceRef: {group: example.com, kind: Task, name: sift, namespace: mill}
        sourcePath: $.metadata.uid
        targetPath: $.spec.steps[0].uri
        token: ${sink0}
    ref.fn.kpt.dev/steps.0.apiVersion: example.com/v1
    ref.fn.kpt.dev/steps.0.kind: Task
    ref.fn.kpt.dev/steps.0.name: grind
    ref.fn.kpt.dev/steps.1.apiVersion: example.com/v1
    ref.fn.kpt.dev/steps.1.kind: Task
    ref.fn.kpt.dev/steps.1.name: sift
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.spec.steps[*]:
      - {slot: steps.0, paused: true, uri: "http://east.test/grind/coarse/", target: example.com/namespaces/mill/Task/grind, for: "2ee8a544", sum: "176a6aed-84aa", flow: true}

      - {slot: steps.1, uri: "http://east.test/${sink0}", target: example.com/namespaces/mill/Task/sift, for: "9fe8618d", sum: "650a3ca0-f7fa", flow: true}
      mutations:
      - {path: "$.spec.steps[0].uri", token: "${sink0}", from: sink}
spec:
  steps:
  # - uri: http://east.test/grind/coarse/
  - uri: http://east.test/${sink0}
