- name: comments in maps and lists, under odd keys
  objects: |
    apiVersion: example.com/v1
    kind: App
    metadata: {name: a, namespace: demo}
    spec:
      port: 0 # apply-time-mutation: ${/Service/db:$.spec.ports[?(@.name=="}")].port}
      a.b/c-d: 'x' # apply-time-mutation: "tcp://${/v1/Service/db:$.spec.clusterIP}:${/namespaces/demo/Service/db:$.spec.ports[0].port}"
      args:
      - # apply-time-mutation: --id=${rbac.authorization.k8s.io/ClusterRole/system:x:$.metadata.uid}
      # old: x # apply-time-mutation: commented out
    ---
    {apiVersion: v1, kind: Service, metadata: {name: db, namespace: demo}}
    ---
    {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "system:x"}}
  want: {/0/spec: {port: 0, a.b/c-d: "tcp://${ref1}:${ref2}", args: ["--id=${ref3}"]}}
  reads: ['db $.spec.ports[?(@.name=="}")].port', db $.spec.clusterIP, "db $.spec.ports[0].port", "system:x $.metadata.uid"]
- name: an entry that kpt's own function wrote is not doubled
  objects: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: a
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - sourcePath: $.spec.clusterIP
            sourceRef:
              kind: Service
              name: db
              namespace: demo
            targetPath: $.data.url
            token: ${ref0}
    data:
      url: tcp://${ref0} # apply-time-mutation: tcp://${/Service/db:$.spec.clusterIP}
  reads: [db $.spec.clusterIP]
  findings: {source-not-found: Service demo/db}
- {name: no reference, objects: "{apiVersion: v1, kind: A, a: x # apply-time-mutation: db\n}", findings: {invalid-comment: reference}}
- name: a comment on our own annotation
  objects: |
    apiVersion: v1
    kind: A
    metadata:
      annotations:
        fn.kpt.dev/resolved-sinks: # apply-time-mutation: ${/Service/db:$.a}
  findings: {invalid-comment: writes its annotations}
- name: metadata that is text is not overwritten
  objects: |
    apiVersion: v1
    kind: A
    metadata:
      name:a
    a: x # apply-time-mutation: ${/Namespace/db:$.metadata.uid}
  findings: {edit-refused: "`metadata` is not a map", source-not-found: db}
- name: a value that holds the token of another field is left alone
  objects: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: c
      namespace: demo
    data:
      a: see ${ref1} # apply-time-mutation: ${/Service/db:$.spec.clusterIP}
      b: old # apply-time-mutation: tcp://${/Service/db:$.spec.clusterIP}
  want: {/0/data: {a: "see ${ref1}", b: "tcp://${ref1}"}}
  reads: [db $.spec.clusterIP, db $.spec.clusterIP]
  findings: {source-not-found: Service demo/db}
- {name: no path, objects: "apiVersion: v1\nkind: A\na: x # apply-time-mutation: ${/Service/db}", findings: {invalid-comment: $.path}}
- {name: not closed, objects: "apiVersion: v1\nkind: A\na: x # apply-time-mutation: ${/Service/db:$.a", findings: {invalid-comment: not closed}}
- {name: no colon, objects: "apiVersion: v1\nkind: A\na: x # apply-time-mutation ${/Service/db:$.a}", findings: {invalid-comment: does not start}}
- {name: a version for a group, objects: "apiVersion: v1\nkind: A\na: x # apply-time-mutation: ${v1/Service/db:$.a}", findings: {invalid-comment: /v1}}
- {name: on a line of its own, objects: "apiVersion: v1\nkind: A\n# apply-time-mutation: ${/Service/db:$.a}\na: x", findings: {invalid-comment: not beside}}
- {name: on a map, objects: "apiVersion: v1\nkind: A\na: # apply-time-mutation: ${/Service/db:$.a}\n  b: x", findings: {invalid-comment: not beside}}
- {name: no namespace to give, objects: "apiVersion: v1\nkind: A\na: x # apply-time-mutation: ${/Service/db:$.a}", findings: {unknown-namespace: defaultNamespace}}
- name: a source of unknown scope
  objects: |
    apiVersion: v1
    kind: A
    metadata: {name: a}
    a: x # apply-time-mutation: ${example.com/Region/r:$.spec.id}
    ---
    {apiVersion: example.com/v1, kind: Region, metadata: {name: r}}
  reads: [r $.spec.id]
  findings: {unknown-scope: scope}
- name: a misspelt ApplyTimeMutation
  objects: "{apiVersion: fn.kpt.dev/v1alpha1, kind: ApplyTimeMutation, metadata: {name: m}, spec: {targetRef: {kind: A, name: a}, substitution: []}}"
  findings: {invalid-mutation: "`substitutions`", not-local-config: apply}
- name: a status that kpt does not wait for, and a path that only it can evaluate
  objects: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: a
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {group: a.io, kind: Q, name: q, namespace: demo}, sourcePath: $.status.id, targetPath: "$.l[(@.length-1)]"}
    l: [x]
    ---
    {apiVersion: a.io/v1, kind: Q, metadata: {name: q, namespace: demo}}
  findings: {status-not-awaited: $.status.id, unchecked-path: length}
- name: a cycle through a Namespace, edge by edge
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata:
      name: demo
      labels:
        id: x # apply-time-mutation: ${/namespaces/demo/ConfigMap/c:$.metadata.uid}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: demo}}
  findings: {dependency-cycle: "Namespace demo reads a field of ConfigMap demo/c; ConfigMap demo/c is in Namespace demo"}
- name: a record from a later release
  objects: "{apiVersion: v1, kind: A, metadata: {name: a, annotations: {fn.kpt.dev/resolved-sinks: 'version: 4'}}}"
  findings: {invalid-record: upgrade}
- name: a late step is harmless where no URL is written
  objects: "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: k}, pipeline: {mutators: [{exec: resolve-sinks}, {image: 'set-namespace:v0.4'}]}}"
- {name: a misspelt marker, objects: "apiVersion: v1\nkind: A\na: x # Apply_Time_Mutation: ${/Service/db:$.a}", findings: {invalid-comment: does not start}}
- {name: a remark after it, objects: "apiVersion: v1\nkind: A\na: x # apply-time-mutation: ${/Service/db:$.a} # why", findings: {invalid-comment: second comment}}
- name: an ApplyTimeMutation takes over the entry that is there for its field
  objects: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: c
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: "[{sourceRef: {kind: Namespace, name: a}, sourcePath: $.metadata.uid, targetPath: $.data.id}]"
    data: {id: x}
    ---
    apiVersion: fn.kpt.dev/v1alpha1
    kind: ApplyTimeMutation
    metadata: {name: m, namespace: demo, annotations: {config.kubernetes.io/local-config: "true"}}
    spec:
      targetRef: {kind: ConfigMap, name: c}
      substitutions: [{sourceRef: {kind: Namespace, name: b}, sourcePath: $.metadata.uid, targetPath: $.data.id}]
  findings: {source-not-found: Namespace b}
  reads: [b $.metadata.uid]
