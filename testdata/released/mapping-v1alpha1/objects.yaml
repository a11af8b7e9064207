apiVersion: example.com/v1
kind: Fan
metadata: {name: fan, labels: {team: bakers}}
spec:
  outputs:
  - ref: {apiVersion: example.com/v1, kind: Task, name: grind}
  - ref: {apiVersion: example.com/v1, kind: Task, name: running}
  - ref: {apiVersion: example.com/v1, kind: Task, name: pending}
  - {ref: {apiVersion: example.com/v1, kind: Silo, name: north}, uri: /top}
  - ref: {apiVersion: v1, kind: Service, name: grind-runner}
  - ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: main}
  - ref: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: belt}
  - ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: oven}
  - ref: {apiVersion: example.com/v1, kind: Cart, name: red}
---
{apiVersion: example.com/v1, kind: Task, metadata: {name: grind, labels: {size: big}}}
---
{apiVersion: example.com/v1, kind: Task, metadata: {name: running}}
---
{apiVersion: example.com/v1, kind: Task, metadata: {name: pending}}
---
{apiVersion: example.com/v1, kind: Cart, metadata: {name: red}}
---
{apiVersion: v1, kind: Service, metadata: {name: grind-runner}, spec: {ports: [{port: 80}, {port: 443}]}}
---
{apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: main}}
---
{apiVersion: messaging.knative.dev/v1, kind: Channel, metadata: {name: belt}}
---
{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: oven}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: tiers}, data: {tier: gold}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: config-kreference-mapping, namespace: events}
data:
  Cart.v1.example.com: "http://carts.{{ .SystemNamespace }}/{{ .Name }}"
