# What `kpt live apply` will make of a mutation or a dependency. A case with no findings passes.

- name: a key that a ConfigMap lacks
  objects: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: from, namespace: demo}, data: {region: north}}
    ---
    apiVersion: example.com/v1
    kind: Reader
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {kind: ConfigMap, name: from, namespace: demo}, sourcePath: "$.data.area", targetPath: "$.spec.to"}
    spec: {to: "@"}
  findings: {doubtful-source: 'nearest key is `region`'}

- name: a ConfigMap has no status
  objects: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: from, namespace: demo}, data: {region: north}}
    ---
    apiVersion: example.com/v1
    kind: Reader
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {kind: ConfigMap, name: from, namespace: demo}, sourcePath: "$.status.region", targetPath: "$.spec.to"}
    spec: {to: "@"}
  findings: {doubtful-source: '$.status.region'}

- name: an empty ConfigMap is for a controller to fill
  objects: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: from, namespace: demo}, data: {}}
    ---
    apiVersion: example.com/v1
    kind: Reader
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {kind: ConfigMap, name: from, namespace: demo}, sourcePath: "$.data.bundle", targetPath: "$.spec.to"}
    spec: {to: "@"}

- name: a key that a Secret lacks
  objects: |
    {apiVersion: v1, kind: Secret, metadata: {name: from, namespace: demo}, stringData: {token: hunter2}}
    ---
    apiVersion: example.com/v1
    kind: Reader
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {kind: Secret, name: from, namespace: demo}, sourcePath: "$.data.tokn", targetPath: "$.spec.to"}
    spec: {to: "@"}
  findings: {doubtful-source: '`token`'}

- name: a key that no metadata has
  objects: |
    {apiVersion: example.com/v1, kind: Queue, metadata: {name: from, namespace: demo}, spec: {region: north, zone: a, durable: true}}
    ---
    apiVersion: example.com/v1
    kind: Reader
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {group: example.com, kind: Queue, name: from, namespace: demo}, sourcePath: "$.metadata.uuid", targetPath: "$.spec.to"}
    spec: {to: "@"}
  findings: {doubtful-source: '`uid`'}

- name: a field that the server sets
  objects: |
    {apiVersion: v1, kind: Service, metadata: {name: from, namespace: demo}, spec: {ports: [{name: web, port: 80}]}}
    ---
    apiVersion: example.com/v1
    kind: Reader
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {kind: Service, name: from, namespace: demo}, sourcePath: "$.spec.clusterIP", targetPath: "$.spec.to"}
    spec: {to: "@"}

- name: a filter that matches no port
  objects: |
    {apiVersion: v1, kind: Service, metadata: {name: from, namespace: demo}, spec: {ports: [{name: web, port: 80}]}}
    ---
    apiVersion: example.com/v1
    kind: Reader
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {kind: Service, name: from, namespace: demo}, sourcePath: "$.spec.ports[?(@.name=='http')].port", targetPath: "$.spec.to"}
    spec: {to: "@"}
  findings: {doubtful-source: 'selects no item'}

- name: a misspelt field of a custom resource
  objects: |
    {apiVersion: example.com/v1, kind: Queue, metadata: {name: from, namespace: demo}, spec: {region: north, zone: a, durable: true}}
    ---
    apiVersion: example.com/v1
    kind: Reader
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {group: example.com, kind: Queue, name: from, namespace: demo}, sourcePath: "$.spec.regoin", targetPath: "$.spec.to"}
    spec: {to: "@"}
  findings: {doubtful-source: 'did you mean `region`'}

- name: a misspelt status
  objects: |
    {apiVersion: example.com/v1, kind: Queue, metadata: {name: from, namespace: demo}, spec: {region: north, zone: a, durable: true}}
    ---
    apiVersion: example.com/v1
    kind: Reader
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {group: example.com, kind: Queue, name: from, namespace: demo}, sourcePath: "$.stauts.url", targetPath: "$.spec.to"}
    spec: {to: "@"}
  findings: {doubtful-source: 'did you mean `status`'}

- name: a custom resource may gain a field
  objects: |
    {apiVersion: example.com/v1, kind: Queue, metadata: {name: from, namespace: demo}, spec: {region: north, zone: a, durable: true}}
    ---
    apiVersion: example.com/v1
    kind: Reader
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {group: example.com, kind: Queue, name: from, namespace: demo}, sourcePath: "$.spec.resourceID", targetPath: "$.spec.to"}
    spec: {to: "@"}

- name: a plural is no misspelling
  objects: |
    {apiVersion: example.com/v1, kind: Queue, metadata: {name: from, namespace: demo}, spec: {region: north, zone: a, durable: true}}
    ---
    apiVersion: example.com/v1
    kind: Reader
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {group: example.com, kind: Queue, name: from, namespace: demo}, sourcePath: "$.spec.zones", targetPath: "$.spec.to"}
    spec: {to: "@"}

- name: a field that the mapping defers
  spec: {kinds: [{group: "", kind: ConfigMap, deferredFields: [$.data.area]}]}
  objects: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: from, namespace: demo}, data: {region: north}}
    ---
    apiVersion: example.com/v1
    kind: Reader
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {kind: ConfigMap, name: from, namespace: demo}, sourcePath: "$.data.area", targetPath: "$.spec.to"}
    spec: {to: "@"}

- name: a key of a scalar
  objects: |
    {apiVersion: example.com/v1, kind: Queue, metadata: {name: from, namespace: demo}, spec: {region: north, zone: a, durable: true}}
    ---
    apiVersion: example.com/v1
    kind: Reader
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {group: example.com, kind: Queue, name: from, namespace: demo}, sourcePath: "$.spec.region.name", targetPath: "$.spec.to"}
    spec: {to: "@"}
  findings: {doubtful-source: 'is a scalar'}

- name: an index of a scalar
  objects: |
    {apiVersion: example.com/v1, kind: Queue, metadata: {name: from, namespace: demo}, spec: {region: north, zone: a, durable: true}}
    ---
    apiVersion: example.com/v1
    kind: Reader
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {group: example.com, kind: Queue, name: from, namespace: demo}, sourcePath: "$.spec.region[0]", targetPath: "$.spec.to"}
    spec: {to: "@"}
  findings: {invalid-path: indexes or slices}

- name: an index of a scalar that a mutation replaces
  objects: |
    {apiVersion: v1, kind: Service, metadata: {name: from, namespace: demo}, spec: {ports: [{name: web, port: 80}]}}
    ---
    {apiVersion: example.com/v1, kind: Queue, metadata: {name: from, namespace: demo, annotations: {config.kubernetes.io/apply-time-mutation:
      "[{sourceRef: {kind: Service, name: from, namespace: demo}, sourcePath: $.spec.clusterIPs, targetPath: $.spec.ips}]"}}, spec: {ips: none}}
    ---
    apiVersion: example.com/v1
    kind: Reader
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {group: example.com, kind: Queue, name: from, namespace: demo}, sourcePath: "$.spec.ips[0]", targetPath: "$.spec.to"}
    spec: {to: "@"}

- name: a boolean for an environment variable
  objects: |
    {apiVersion: example.com/v1, kind: Queue, metadata: {name: from, namespace: demo}, spec: {region: north, zone: a, durable: true}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {group: example.com, kind: Queue, name: from, namespace: demo}, sourcePath: "$.spec.durable", targetPath: "$.spec.containers[0].env[0].value"}
    spec: {containers: [{env: [{name: A, value: "@"}]}]}
  findings: {doubtful-source: 'is a boolean'}

- name: a node port for an environment variable
  objects: |
    {apiVersion: v1, kind: Service, metadata: {name: from, namespace: demo}, spec: {ports: [{name: web, port: 80}]}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {kind: Service, name: from, namespace: demo}, sourcePath: "$.spec.ports[0].nodePort", targetPath: "$.spec.containers[0].env[0].value"}
    spec: {containers: [{env: [{name: A, value: "@"}]}]}
  findings: {doubtful-source: 'is a number'}

- name: a token pastes a number as text
  objects: |
    {apiVersion: v1, kind: Service, metadata: {name: from, namespace: demo}, spec: {ports: [{name: web, port: 80}]}}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {kind: Service, name: from, namespace: demo}, sourcePath: "$.spec.ports[0].port", targetPath: "$.spec.containers[0].env[0].value", token: "@"}
    spec: {containers: [{env: [{name: A, value: "@"}]}]}

- name: a custom resource may take a number
  objects: |
    {apiVersion: v1, kind: Service, metadata: {name: from, namespace: demo}, spec: {ports: [{name: web, port: 80}]}}
    ---
    apiVersion: example.com/v1
    kind: Reader
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {kind: Service, name: from, namespace: demo}, sourcePath: "$.spec.ports[0].port", targetPath: "$.spec.to"}
    spec: {to: "@"}

- name: a dependency that a setter has yet to fill
  objects: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/depends-on: /ConfigMap/name # kpt-set: /namespaces/${ns}/ConfigMap/${name}
  findings: {placeholder: 'names no namespace'}

- name: a dependency that a setter has filled with nothing
  objects: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/depends-on: /namespaces//ConfigMap/from # kpt-set: /namespaces/${ns}/ConfigMap/from
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: from, namespace: demo}, data: {region: north}}
  findings: {invalid-source: names no namespace}

- name: a setter on the next line excuses nothing
  objects: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/depends-on: from
        owner: nobody # kpt-set: team-${team}
  findings: {invalid-mutation: malformed}

- name: a cycle that a setter will undo
  objects: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/depends-on: /namespaces/demo/ConfigMap/to # kpt-set: /namespaces/demo/Secret/${name}
  findings: {placeholder: 'cycle'}

- name: a token that a setter has yet to bring
  objects: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: from, namespace: demo}, data: {region: north}}
    ---
    apiVersion: example.com/v1
    kind: Reader
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {kind: ConfigMap, name: from, namespace: demo}, sourcePath: "$.data.region", targetPath: "$.spec.to", token: "@"}
    spec:
      to: unset # kpt-set: ${app}-@
  findings: {placeholder: 'does not hold'}

- name: an absent source that is ignored for one object
  spec: {ignore: [{code: source-not-found, match: {kind: ConfigMap, name: first}}]}
  objects: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: first
      namespace: demo
      annotations:
        config.kubernetes.io/depends-on: /namespaces/demo/Secret/gone
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/depends-on: /namespaces/demo/Secret/gone
  findings: {source-not-found: Secret demo/gone}

- name: a field inside one that is overwritten
  objects: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: from, namespace: demo}, data: {region: north}}
    ---
    apiVersion: example.com/v1
    kind: Reader
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {kind: ConfigMap, name: from, namespace: demo}, sourcePath: "$.data", targetPath: "$.spec"}
          - {sourceRef: {kind: ConfigMap, name: from, namespace: demo}, sourcePath: $.kind, targetPath: $.spec.to}
    spec: {to: "@"}
  findings: {mutation-conflict: $.spec.to}

- name: an annotation that a setter has yet to fill
  objects: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: to
      annotations:
        config.kubernetes.io/apply-time-mutation: unset # kpt-set: [${entries}]
  findings: {placeholder: does not parse}

- name: an unfilled annotation that we would have to add to
  objects: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: to
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: unset # kpt-set: [${entries}]
    data:
      id: unset # apply-time-mutation: ${/Namespace/demo:$.metadata.uid}
    ---
    {apiVersion: v1, kind: Namespace, metadata: {name: demo}}
  findings: {invalid-mutation: does not parse}
