apiVersion: v1
kind: ConfigMap
metadata:
  name: shop-settings
  namespace: infra
data:
  topic: projects/${number}/topics/orders
---
apiVersion: fn.kpt.dev/v1alpha1
kind: ApplyTimeMutation
metadata:
  name: project-number
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  targetRef: {kind: ConfigMap, name: shop-settings, namespace: infra}
  substitutions:
  - sourceRef: {group: resourcemanager.cnrm.cloud.google.com, kind: Project, name: shop}
    sourcePath: $.status.number
    targetPath: $.data.topic
    token: ${number}
