apiVersion: fn.kpt.dev/v1alpha1
kind: ApplyTimeMutation
metadata:
  name: id
  annotations: {config.kubernetes.io/local-config: "true"}
spec:
  targetRef: {kind: ConfigMap, name: settings}
  substitutions:
  - sourceRef: {group: example.com, kind: Task, name: sift}
    sourcePath: $.metadata.uid
    targetPath: $.data.id
