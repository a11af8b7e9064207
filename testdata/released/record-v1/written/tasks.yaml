apiVersion: example.com/v1
kind: Task
metadata: {name: grind}
spec: {queue: coarse}
---
apiVersion: example.com/v1
kind: Task
metadata: {name: sift}
---
apiVersion: example.com/v1
kind: Task
metadata: {name: weigh}
---
apiVersion: example.com/v1
kind: Task
metadata:
  name: dev-bag
  annotations:
    internal.config.kubernetes.io/previousKinds: Task
    internal.config.kubernetes.io/previousNames: bag
    internal.config.kubernetes.io/previousNamespaces: mill
spec: {queue: paper}
