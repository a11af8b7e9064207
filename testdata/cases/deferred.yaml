- name: each way to print one
  task: {tracked: true}
  spec: {macros: "{% macro id(o) %}{{ o.status.inMacro }}{% endmacro %}"}
  url: >-
    {% set o = object %}http://h/{{ o.status.a[0]['b.c'] }}/{{ object.metadata.uid if object.spec.tracked else 'x' }}/{{
    id(object) }}/{{ object | jsonpath('$.status.l[?@.n=="x"].v') }}/{{ object.metadata.uid }}
  uri: http://h/${sink0}/${sink1}/${sink2}/${sink3}/${sink1}
  reads:
  - "nightly $.status.a[0]['b.c']"
  - nightly $.metadata.uid
  - nightly $.status.inMacro
  - nightly $.status.l[?(@.n=="x")].v
- name: a node port is deferred, and the port beside it is known
  rule: &service-rule {siblings: {s: {apiVersion: v1, kind: Service, name: web}}}
  url: >-
    http://h:{{ s | jsonpath('$.spec.ports[?(@.name=="http")].nodePort') }}/{{ s | jsonpath('$.spec.ports[?(@.name=="http")].port')
    }}/{{ s.spec.ports[0].nodePort }}
  objects: &service "{apiVersion: v1, kind: Service, metadata: {name: web, namespace: demo}, spec: {ports: [{port: 1, nodePort: 30001}, {name: http, port: 2}]}}"
  uri: http://h:${sink0}/2/30001
  reads: ['web $.spec.ports[?(@.name=="http")].nodePort']
- {name: a path filter on one, rule: *service-rule, objects: *service, url: "http://h/{{ s | jsonpath('$.spec.ports[?(@.nodePort==30001)].port') }}", findings: {deferred-misuse: nodePort}}
- {name: counting the keys beside one, rule: *service-rule, objects: *service, url: "http://h/{{ s.spec | length }}", findings: {deferred-misuse: clusterIP}}
- {name: selectattr on one, rule: *service-rule, objects: *service, url: "http://h/{{ s.spec.ports | selectattr('nodePort', 'defined') | list | length }}", findings: {deferred-misuse: nodePort}}
- {name: is defined, url: "http://h/{{ object.status.id is defined }}", findings: {deferred-misuse: $.status.id}}
- {name: in, url: "http://h/{{ 'status' in object }}", findings: {deferred-misuse: $.status}}
- {name: set, url: "{% set s = object.status %}http://h/{{ s.id }}", findings: {deferred-misuse: $.status}}
- {name: a slice, url: "http://h/{{ object.metadata.uid[0:8] }}", findings: {deferred-misuse: uid}}
- {name: a filter block, url: "http://h/{% filter upper %}{{ object.status.id }}{% endfilter %}", findings: {deferred-misuse: $.status.id}}
- {name: a filtered macro, spec: {macros: "{% macro id() %}{{ object.status.id }}{% endmacro %}"}, url: "http://h/{{ id() | upper }}", findings: {deferred-misuse: $.status.id}}
- {name: a selector, rule: {siblings: {s: {kind: Service, name: "{{ object.status.id }}"}}}, url: "http://{{ s.metadata.name }}", findings: {deferred-misuse: select}}
- {name: of the holder, url: "http://h/{{ holder.metadata.uid }}", findings: {deferred-misuse: cannot wait for itself}}
- {name: refused, spec: {onDeferred: error}, url: "http://h/{{ object.status.id }}", findings: {deferred-refused: $.status.id}}
- {name: kept, spec: {onDeferred: keep}, url: "http://h/{{ object.status.id }}", findings: {deferred-kept: --observed}}
- {name: kept until it can be filtered, spec: {onDeferred: keep}, url: "http://h/{{ object.status.id | upper }}", findings: {deferred-kept: --observed}}
- name: a token with no kpt in sight
  spec: {onDeferred: null}
  url: "http://h/{{ object.status.id }}"
  findings: {token-needs-kpt: Kptfile}
- name: a deferred audience
  rule: {audience: "{{ object.status.audience }}"}
  url: "http://h/{{ object.status.id }}"
  want: {/0/spec/sink: {uri: "http://h/${sink0}", audience: "${sink1}"}}
  reads: [nightly $.status.id, nightly $.status.audience]
- name: a join that drops the token
  url: "http://h/{{ object.status.id }}"
  sink: {ref: &task {apiVersion: example.com/v1, kind: Task, name: nightly}, uri: /x}
  findings: {join-drops-address: path}
- {name: a join that depends on it, url: "http://h/{{ object.status.id }}", sink: {ref: *task, uri: x}, findings: {invalid-join: after creation}}
- name: a CRD gives the scope
  url: "http://h/{{ object.status.id }}"
  objects: &crd |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: tasks.example.com}
    spec:
      group: example.com
      names: {kind: Task}
      scope: Cluster
      versions:
      - name: v1
        schema: {openAPIV3Schema: {type: object, properties: {status: {type: object, properties: {id: {type: string}}}}}}
  reads: [nightly $.status.id]
  want:
    /0/metadata/annotations/config.kubernetes.io~1apply-time-mutation: |
      - sourceRef: {group: example.com, kind: Task, name: nightly}
        sourcePath: $.status.id
        targetPath: $.spec.sink.uri
        token: ${sink0}
- {name: a CRD catches a misspelt path, url: "http://h/{{ object.status.idd }}", objects: *crd, findings: {impossible-path: "nearest key is `id`"}}

- name: observed values are ordinary, and desired fields come from the package
  task: {queue: new}
  url: "http://h/{{ object.spec.queue }}/{{ object.status.id | upper }}/{% for z in object.status.zones %}{{ z.id }}{% endfor %}/{{ object.status.later }}"
  observed: |
    {"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "example.com/v1", "kind": "Task",
     "metadata": {"name": "nightly", "namespace": "demo"}, "spec": {"queue": "old"}, "status": {"id": "no", "zones": [{"id": 1}, {"id": 2}]}}]}
  uri: http://h/new/NO/12/${sink0}
  reads: [nightly $.status.later]
- name: an object that is not ready is not used
  url: "http://h/{{ object.status.id }}"
  observed: &unready "{apiVersion: example.com/v1, kind: Task, metadata: {name: nightly, namespace: demo}, status: {id: a, conditions: [{type: Ready, status: Unknown}]}}"
  uri: http://h/${sink0}
  reads: [nightly $.status.id]
- {name: readyWhen replaces the condition, spec: {kinds: [{group: example.com, kind: Task, readyWhen: "object.status.id == 'a'"}]}, url: "http://h/{{ object.status.id }}", observed: *unready, uri: "http://h/a"}
- name: readyWhen is false on a missing field
  spec: {kinds: [{group: example.com, kind: Task, readyWhen: not object.status.broken}]}
  url: "http://h/{{ object.status.id }}"
  observed: *unready
  uri: http://h/${sink0}
  reads: [nightly $.status.id]
- {name: observed state that is none, url: "http://h", observed: "No resources found", findings: {invalid-input: kubectl get}}

- name: a value that a comment overwrites, through values
  spec: {valuesFrom: [{kind: ConfigMap, name: env}]}
  url: "http://{{ values.host }}/{{ values.path }}"
  objects: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: env, namespace: demo}
    data:
      path: in
      host: pending # apply-time-mutation: ${/Service/web:$.spec.clusterIP}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: demo}}
  uri: http://${sink0}/in
  reads: [env $.data.host]
- name: a chain through the sinks of later objects
  spec:
    rules:
    - {match: {kind: Relay}, url: "{{ object.spec.sink.uri }}"}
    - {match: {kind: Task}, url: "http://h/{{ object.metadata.uid }}"}
  sink: {ref: {apiVersion: example.com/v1, kind: Relay, name: first}}
  objects: |
    {apiVersion: example.com/v1, kind: Relay, metadata: {name: first, namespace: demo}, spec: {sink: {ref: {apiVersion: example.com/v1, kind: Relay, name: second}}}}
    ---
    {apiVersion: example.com/v1, kind: Relay, metadata: {name: second, namespace: demo}, spec: {sink: {ref: {apiVersion: example.com/v1, kind: Task, name: t}}}}
    ---
    {apiVersion: example.com/v1, kind: Task, metadata: {name: t, namespace: demo}}
  want: {/0/spec/sink/uri: "${sink0}", /1/spec/sink/uri: "${sink0}", /2/spec/sink/uri: "http://h/${sink0}"}
  reads: [first $.spec.sink.uri]
- name: sinks that read each other
  spec: {rules: [{match: {kind: Relay}, url: "{{ object.spec.sink.uri }}"}]}
  objects: |
    {apiVersion: example.com/v1, kind: Relay, metadata: {name: a, namespace: demo}, spec: {sink: {ref: {apiVersion: example.com/v1, kind: Relay, name: b}}}}
    ---
    {apiVersion: example.com/v1, kind: Relay, metadata: {name: b, namespace: demo}, spec: {sink: {ref: {apiVersion: example.com/v1, kind: Relay, name: a}}}}
  findings: {dependency-cycle: Relay demo/a reads a field of Relay demo/b}
- {name: sorting objects with holes, url: "http://h/{{ [object, holder] | sort | unique | list | length }}", findings: {deferred-misuse: $.status}}
- {name: a whole status, url: "http://h/{{ object.status }}", findings: {template-failed: cannot be printed}}
- {name: a filter that the applier lacks, url: "http://h/{{ object | jsonpath('$.status.l[?(!@.a)].b') }}", findings: {template-failed: kpt will read it}}
- name: observed fields that are unfilled, or filled from a Secret, stay deferred
  rule: &settings-rule {siblings: {c: {kind: ConfigMap, name: c}}}
  url: "http://h/{{ c.data.lone }}/{{ c.data.token }}/{{ c.data.secret }}/{{ c.data.filled }}"
  objects: &settings |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: c
      namespace: demo
      labels:
        id: x # apply-time-mutation: ${/Service/db:$.metadata.uid}
    data:
      lone: pending # apply-time-mutation: ${/Service/db:$.spec.clusterIP}
      token: x # apply-time-mutation: a${/Service/db:$.spec.clusterIP}
      secret: x # apply-time-mutation: ${/Secret/s:$.data.key}
      filled: x # apply-time-mutation: ${/Service/db:$.spec.clusterIP}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: db, namespace: demo}
    spec:
      ports:
      - port: 1 # apply-time-mutation: ${/Secret/s:$.metadata.generation}
    ---
    {apiVersion: v1, kind: Secret, metadata: {name: s, namespace: demo}}
  observed: "{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: demo}, data: {lone: pending, token: 'a${ref2}', secret: hunter2, filled: x}}"
  uri: http://h/${sink0}/${sink1}/${sink2}/${sink3}
  reads: [c $.data.lone, c $.data.token, c $.data.secret, c $.data.filled]
- name: an observed field that a mutation has filled
  rule: {siblings: {c: {kind: ConfigMap, name: c}}}
  url: "http://{{ c.data.host }}"
  objects: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c, namespace: demo}\ndata:\n  host: x # apply-time-mutation: ${example.com/Task/nightly:$.spec.host}\n"
  observed: "{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: demo}, data: {host: filled}}"
  uri: http://filled
- {name: a label that a mutation changes selects nothing, rule: {siblings: {c: {kind: ConfigMap, labels: {id: x}}}}, url: "http://{{ c.metadata.name }}", objects: *settings, findings: {unknown-value: labels.id}}
- {name: a port that a mutation changes makes no address, spec: {unmapped: address}, sink: {ref: {apiVersion: v1, kind: Service, name: db}}, objects: *settings, findings: {unknown-value: port}}
- name: a path can follow a deferred URL, or be empty
  task: {none: "", path: /in}
  url: "{{ object.status.url }}{{ object.spec.none }}{{ object.spec.path }}.json"
  uri: ${sink0}/in.json
  reads: [nightly $.status.url]
- name: a host in the uri cannot take its scheme from a deferred URL
  url: "{{ object.status.url }}"
  sink: {ref: {apiVersion: example.com/v1, kind: Task, name: nightly}, uri: //elsewhere.test/in}
  findings: {invalid-join: known only after creation}
