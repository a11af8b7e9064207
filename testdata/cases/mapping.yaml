- {name: an unknown key, spec: {rule: []}, sink: &literal {uri: "http://h"}, findings: {invalid-mapping: "did you mean `rules`?"}}
- {name: an unknown word, spec: {unmapped: adress}, sink: *literal, findings: {invalid-mapping: "did you mean `address`?"}}
- {name: a wrong type, spec: {strict: "yes"}, sink: *literal, findings: {invalid-mapping: must be a boolean}}
- {name: url and action, spec: {rules: [{match: {kind: A}, url: "http://h", action: keep}]}, sink: *literal, findings: {invalid-mapping: both}}
- {name: no kind, spec: {rules: [{match: {group: a}, action: keep}]}, sink: *literal, findings: {invalid-mapping: "`kind` is missing"}}
- {name: a group for an apiVersion, spec: {rules: [{match: {kind: A, apiVersion: example.com}, action: keep}]}, sink: *literal, findings: {invalid-mapping: no version}}
- {name: a sibling hides a variable, rule: {siblings: {ref: {kind: A, name: a}}}, url: "http://h", findings: {invalid-mapping: already a variable}}
- {name: an error about the wiring can be ignored, spec: {ignore: [{code: not-addressable}]}, sink: {ref: {apiVersion: apps/v1, kind: Deployment, name: web}}}
- {name: an error that prevents a URL cannot be ignored, spec: {unmapped: error, ignore: [{code: unmapped-ref}]}, sink: {ref: {apiVersion: apps/v1, kind: Deployment, name: web}}, findings: {unmapped-ref: web, unused-ignore: cannot be silenced}}
- {name: a domain that would change the URL, spec: {clusterDomain: a/b}, sink: *literal, findings: {invalid-mapping: clusterDomain}}
- {name: an unused template is compiled, spec: {rules: [{match: {kind: A}, url: "{{ x"}]}, sink: *literal, findings: {invalid-template: does not parse}}
- {name: an unknown variable, spec: {rules: [{match: {kind: A}, url: "{{ objetc.a }}"}]}, sink: *literal, findings: {invalid-template: "`object`"}}
- {name: an unknown filter, spec: {rules: [{match: {kind: A}, url: "{{ 1 | sha265 }}"}]}, sink: *literal, findings: {invalid-template: "`sha256`"}}
- name: a broken mapping hides no mistake that is independent of it
  spec: {rule: []}
  sink: {uri: /x}
  findings: {invalid-mapping: rule, invalid-destination: no scheme}
- name: a mapping among the objects that would be applied
  objects: "{apiVersion: fn.kpt.dev/v1alpha1, kind: SinkMapping, metadata: {name: m}}"
  findings: {not-local-config: local-config}

- name: rules match by version, name, namespace and labels
  spec:
    rules:
    - {match: {kind: Task, apiVersion: example.com/v2}, url: "http://version"}
    - {match: {kind: Task, name: other}, url: "http://name"}
    - {match: {kind: Task, namespace: other}, url: "http://namespace"}
    - {match: {kind: Task, labels: {tier: slow}}, url: "http://labels"}
    - {match: {kind: Task, group: example.com, name: t, namespace: demo, labels: {tier: fast}}, url: "http://all"}
  sink: &to-t {ref: {apiVersion: example.com/v1, kind: Task, name: t}}
  objects: &t "{apiVersion: example.com/v1, kind: Task, metadata: {name: t, namespace: demo, labels: {tier: fast}}}"
  uri: http://all
- {name: labels of an absent target, spec: {rules: [{match: {kind: Task, labels: {a: b}}, action: keep}]}, sink: *to-t, findings: {target-not-found: labels}}
- {name: an absent target, url: "http://h", sink: {ref: {apiVersion: example.com/v1, kind: Task, name: nigthly}}, findings: {target-not-found: the nearest is Task demo/nightly}}
- {name: twins, url: "http://h", objects: "{apiVersion: example.com/v1, kind: Task, metadata: {name: nightly, namespace: demo}}", findings: {ambiguous-object: 2 objects}}
- {name: a misspelt key of a ref, url: "http://h", sink: {ref: {apiVersion: example.com/v1, kind: Task, name: nightly, namespce: x}}, findings: {invalid-destination: "`namespace`"}}
- {name: a placeholder under a rule, rule: {external: true}, url: "http://h/{{ ref.name }}", sink: {ref: {apiVersion: example.com/v1, kind: Task, name: "${NAME}"}}, findings: {unknown-name: placeholder}}
- {name: unmapped error, spec: {unmapped: error}, sink: *to-t, objects: *t, findings: {unmapped-ref: Task demo/t}}
- {name: ignored, spec: {strict: true, ignore: [{code: unknown-addressable, match: {name: ping}}]}, sink: {ref: {apiVersion: v1, kind: Broker, name: b}}}
- {name: ignored for another object, spec: {ignore: [{code: unchecked-kind, match: {name: pong}}]}, sink: *to-t, objects: *t, findings: {unchecked-kind: Task}}
- name: no namespace is guessed
  spec: {rules: [{match: {kind: Task}, url: "http://h/{{ ref.namespace }}", external: true}]}
  objects: "{apiVersion: a.io/v1, kind: Any, metadata: {name: a}, spec: {sink: {ref: {group: example.com, kind: Task, name: t}}}}"
  findings: {unknown-namespace: defaultNamespace}
- name: names that look like numbers and booleans
  spec: {rules: [{match: {kind: Task}, url: "http://h/{{ ref.namespace }}/{{ object.metadata.name }}/{{ object.metadata.labels.v }}"}]}
  objects: |
    {apiVersion: a.io/v1, kind: Any, metadata: {name: no, namespace: 01234}, spec: {sink: {ref: {group: a.io, kind: Task, name: 1e3}}}}
    ---
    {apiVersion: a.io/v1, kind: Task, metadata: {name: 1e3, namespace: 01234, labels: {v: 1.10}}}
  uri: http://h/01234/1e3/1.10

- name: a kept ref and a source follow a rename
  objects: |
    apiVersion: sources.knative.dev/v1
    kind: PingSource
    metadata:
      name: p
      namespace: prod
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {group: eventing.knative.dev, kind: Broker, name: main, namespace: base}, sourcePath: $.metadata.uid, targetPath: $.spec.data}
    spec: {data: x, sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: main, namespace: default}}}
    ---
    apiVersion: eventing.knative.dev/v1
    kind: Broker
    metadata:
      name: a-main
      namespace: prod
      annotations: {internal.config.kubernetes.io/previousNames: "main,main", internal.config.kubernetes.io/previousNamespaces: "default,base"}
  want: {/0/spec/sink/ref/name: a-main, /0/spec/sink/ref/namespace: prod}
  reads: [a-main $.metadata.uid]
  findings: {default-namespace-followed: Broker prod/a-main}
- name: an external rule follows no rename
  spec: {rules: [{match: {kind: Task}, url: "http://h/{{ ref.name }}", external: true}]}
  sink: *to-t
  objects: "{apiVersion: example.com/v1, kind: Task, metadata: {name: a-t, namespace: demo, annotations: {internal.config.kubernetes.io/previousNames: t}}}"
  uri: http://h/t

- name: Knative's format
  spec: &import {knative: {importMapping: true}}
  sink: *to-t
  objects: |
    {apiVersion: example.com/v1, kind: Task, metadata: {name: t, namespace: demo}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: config-kreference-mapping}
    data:
      _example: "{{"
      nodot: x
      Task.v2.example.com: http://wrong
      Task.v1.example.com: |
        https://jobs.{{ .SystemNamespace }}/{{ .Name | printf "%s-1" }}{{ if eq .Namespace "demo" }}/{{ .UID }}{{ end }}
  uri: https://jobs.knative-eventing/t-1/${sink0}
  reads: [t $.metadata.uid]
  findings: {unknown-key: nodot}
- name: a UID can only be printed
  spec: *import
  sink: *to-t
  objects: |
    {apiVersion: example.com/v1, kind: Task, metadata: {name: t, namespace: demo}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-kreference-mapping}, data: {Task.v1.example.com: "http://h/{{ with $.UID }}x{{ end }}"}}
  findings: {deferred-misuse: UID}
- name: Knative's format with no target
  spec: *import
  sink: *to-t
  objects: &by-name "{apiVersion: v1, kind: ConfigMap, metadata: {name: config-kreference-mapping}, data: {Task.v1.example.com: 'http://h/{{ .Name }}'}}"
  uri: http://h/t
  findings: {target-absent: Task demo/t}
- {name: Knative's mapping is left to Knative, sink: *to-t, objects: *by-name}
