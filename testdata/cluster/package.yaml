# What each case of verdicts.yaml adds its annotation to. NS becomes a namespace of its own.
apiVersion: my.batch.job/v1alpha1
kind: JobDefinition
metadata: {name: target, namespace: NS}
spec:
  text: a-${x}-${y}
  plain: $t1-$t10
  count: 0
  a.b/c: ""
  dash-key: ""
  two--dashes: ""
  queue-2eu: ""
  flags: [{ready: false, value: ""}, {ready: true, value: ""}, {value: ""}]
  env: [{name: A, value: ""}, {name: B, value: ""}, {name: B, value: ""}]
---
apiVersion: v1
kind: Service
metadata: {name: db, namespace: NS}
spec:
  ports: [{name: sql, port: 5432}, {name: admin, port: 81}]
---
apiVersion: my.batch.job/v1alpha1
kind: JobDefinition
metadata: {name: "no", namespace: NS}
spec: {items: [{dash-key: k, under_score: k, id: 7}]}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: local
  namespace: NS
  annotations: {config.kubernetes.io/local-config: "true"}
data: {key: v}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: other, namespace: NS}
data: {key: v}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: NS}
