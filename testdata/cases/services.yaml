# A core Service's scheme and port, and what else `address` must get right.

- name: a UDP port is passed over
  spec: &address {unmapped: address, defaultNamespace: demo}
  sink: &to-stock {ref: {apiVersion: v1, kind: Service, name: stock}}
  objects: "{apiVersion: v1, kind: Service, metadata: {name: stock}, spec: {ports: [{port: 80, protocol: UDP}, {port: 7000}]}}"
  uri: http://stock.demo.svc.cluster.local:7000
- name: no TCP port
  spec: *address
  sink: *to-stock
  objects: &udp "{apiVersion: v1, kind: Service, metadata: {name: stock, namespace: demo}, spec: {ports: [{port: 80, protocol: UDP}]}}"
  findings: {no-address: only 80/UDP}
- {name: a kept ref needs a TCP port, spec: {}, sink: *to-stock, objects: *udp, findings: {service-port: only 80/UDP}}
- name: port 443 means https
  spec: *address
  sink: *to-stock
  objects: "{apiVersion: v1, kind: Service, metadata: {name: stock}, spec: {ports: [{port: 443, targetPort: 7443}]}}"
  uri: https://stock.demo.svc.cluster.local
- name: a port that is marked https
  spec: *address
  sink: *to-stock
  objects: "{apiVersion: v1, kind: Service, metadata: {name: stock}, spec: {ports: [{port: 7443, appProtocol: https}]}}"
  uri: https://stock.demo.svc.cluster.local:7443
- name: a name outranks an appProtocol
  spec: *address
  sink: *to-stock
  objects: "{apiVersion: v1, kind: Service, metadata: {name: stock}, spec: {ports: [{port: 7000, appProtocol: http}, {port: 7001, name: http}]}}"
  uri: http://stock.demo.svc.cluster.local:7001
- name: the only port with that appProtocol
  spec: *address
  sink: *to-stock
  objects: "{apiVersion: v1, kind: Service, metadata: {name: stock}, spec: {ports: [{port: 7000}, {port: 7001, appProtocol: http}]}}"
  uri: http://stock.demo.svc.cluster.local:7001
- name: two ports with that appProtocol
  spec: *address
  sink: *to-stock
  objects: "{apiVersion: v1, kind: Service, metadata: {name: stock}, spec: {ports: [{port: 7000, appProtocol: http}, {port: 7001, appProtocol: http}]}}"
  findings: {ambiguous-port: "7000, 7001"}
- name: a headless Service is reached at its target port
  spec: *address
  sink: *to-stock
  objects: &headless "{apiVersion: v1, kind: Service, metadata: {name: stock, namespace: demo}, spec: {clusterIP: None, ports: [{port: 80, targetPort: 7000}]}}"
  uri: http://stock.demo.svc.cluster.local:7000
- {name: a kept ref to a headless Service, spec: {}, sink: *to-stock, objects: *headless, findings: {service-port: reached at 7000}}
- name: a kept ref reaches a headless target port
  spec: {defaultNamespace: demo}
  sink: *to-stock
  objects: "{apiVersion: v1, kind: Service, metadata: {name: stock}, spec: {clusterIP: None, ports: [{port: 7000, targetPort: 80}]}}"
- name: a named target port with no pods
  spec: *address
  sink: *to-stock
  objects: &named "{apiVersion: v1, kind: Service, metadata: {name: stock, namespace: demo}, spec: {clusterIP: None, selector: {app: s}, ports: [{port: 81, targetPort: api}]}}"
  findings: {no-address: a port named `api`}
- {name: a kept ref to an unknown target port is not judged, spec: {}, sink: *to-stock, objects: *named}
- name: pods that disagree on a named port
  spec: *address
  sink: *to-stock
  objects: |
    {apiVersion: v1, kind: Service, metadata: {name: stock}, spec: {clusterIP: None, selector: {app: s}, ports: [{port: 80, targetPort: api}]}}
    ---
    {apiVersion: v1, kind: Pod, metadata: {name: a, labels: {app: s}}, spec: {containers: [{ports: [{name: api, containerPort: 7000}]}]}}
    ---
    {apiVersion: v1, kind: Pod, metadata: {name: b, labels: {app: s}}, spec: {containers: [{ports: [{name: api, containerPort: 7001}]}]}}
  findings: {ambiguous-port: "7000, 7001"}
- name: a target port that is filled at apply time
  spec: {unmapped: address, kinds: [{group: "", kind: Service, deferredFields: ["$.spec.ports[*].targetPort"]}]}
  sink: *to-stock
  objects: *headless
  findings: {unknown-value: targetPort}

- name: a misspelt target
  spec: *address
  sink: &to-stokc {ref: {apiVersion: v1, kind: Service, name: stokc}}
  objects: &stock "{apiVersion: v1, kind: Service, metadata: {name: stock, namespace: demo}}"
  findings: {target-not-found: "`name: stock`"}
- name: an external target is not misspelt
  spec: {rules: [{match: {kind: Service}, action: address, external: true}]}
  sink: *to-stokc
  objects: *stock
  uri: http://stokc.demo.svc.cluster.local
- name: another digit is no typo
  spec: *address
  sink: {ref: {apiVersion: v1, kind: Service, name: stock2}}
  objects: *stock
  findings: {target-not-found: "action: address"}
- name: a like name in another namespace is no typo
  spec: *address
  sink: {ref: {apiVersion: v1, kind: Service, name: stokc, namespace: other}}
  objects: *stock
  findings: {target-not-found: "action: address"}

- name: a rule says that a kind publishes an address
  spec: &vouched {rules: [{match: {kind: Inbox}, action: address}]}
  sink: &to-inbox {ref: {apiVersion: post.example.org/v1, kind: Inbox, name: mail}}
  objects: &inbox "{apiVersion: post.example.org/v1, kind: Inbox, metadata: {name: mail, namespace: demo}}"
  uri: ${sink0}
  reads: [mail $.status.address.url]
- name: a CRD with only a list of addresses
  spec: *address
  sink: *to-inbox
  objects: |
    {apiVersion: post.example.org/v1, kind: Inbox, metadata: {name: mail}}
    ---
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: inboxes.post.example.org}
    spec:
      group: post.example.org
      names: {kind: Inbox}
      versions:
      - schema:
          openAPIV3Schema:
            properties:
              status: {type: object, properties: {addresses: {type: array}}}
  uri: ${sink0}
  reads: ["mail $.status.addresses[0].url"]
- name: an observed address with no URL yet
  spec: *vouched
  sink: {ref: {apiVersion: post.example.org/v1, kind: Inbox, name: mail, address: https}}
  objects: *inbox
  observed: "{apiVersion: post.example.org/v1, kind: Inbox, metadata: {name: mail, namespace: demo}, status: {addresses: [{name: http}]}}"
  uri: ${sink0}
  reads: ['mail $.status.addresses[?(@.name=="https")].url']
- name: an observed address with no host
  spec: *vouched
  sink: *to-inbox
  objects: *inbox
  observed: "{apiVersion: post.example.org/v1, kind: Inbox, metadata: {name: mail, namespace: demo}, status: {address: {url: /x}}}"
  findings: {no-address: has no host}
