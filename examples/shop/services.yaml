apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: billing, namespace: shop}
spec:
  template:
    spec:
      containers:
      - image: example.com/billing
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: unbilled, namespace: shop}
spec:
  template:
    spec:
      containers:
      - image: example.com/unbilled
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: mailer, namespace: shop}
spec:
  template:
    spec:
      containers:
      - image: example.com/mailer
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: packing, namespace: warehouse}
spec:
  template:
    spec:
      containers:
      - image: example.com/packing
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: inspect, namespace: warehouse}
spec:
  template:
    spec:
      containers:
      - image: example.com/inspect
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: restock, namespace: warehouse}
spec:
  template:
    spec:
      containers:
      - image: example.com/restock
