- name: a variable is set in every container and init container that has it
  spec: &stock_in_env
    fields: [{match: {kind: CronJob}, env: URL, ref: {apiVersion: v1, kind: Service, name: stock}, uri: /v2}]
  objects: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: c, namespace: demo}
    spec:
      jobTemplate:
        spec:
          template:
            spec:
              initContainers: [{name: i, env: [{name: URL, value: ""}]}]
              containers:
              - {name: a, env: [{name: OTHER, value: x}, {name: URL, value: x}]}
              - {name: b, env: [{name: URL, valueFrom: {configMapKeyRef: {name: c, key: k}}}]}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: stock, namespace: demo}, spec: {ports: [{port: 81}]}}
  want:
    /0/spec/jobTemplate/spec/template/spec/initContainers/0/env/0/value: http://stock.demo.svc.cluster.local:81/v2
    /0/spec/jobTemplate/spec/template/spec/containers/0/env: [{name: OTHER, value: x}, {name: URL, value: "http://stock.demo.svc.cluster.local:81/v2"}]
    /0/spec/jobTemplate/spec/template/spec/containers/1/env/0: {name: URL, valueFrom: {configMapKeyRef: {name: c, key: k}}}
- name: a misspelt variable
  spec: *stock_in_env
  objects: "{apiVersion: batch/v1, kind: CronJob, metadata: {name: c, namespace: demo}, spec: {containers: [{env: [{name: URI, value: x}]}]}}"
  findings: {field-not-found: "the nearest is `URI`"}
- name: a variable that is read from elsewhere
  spec: *stock_in_env
  objects: "{apiVersion: batch/v1, kind: CronJob, metadata: {name: c, namespace: demo}, spec: {containers: [{env: [{name: URL, valueFrom: {}}]}]}}"
  findings: {field-not-found: "has no `value`"}
- name: an entry that matches nothing
  spec: *stock_in_env
  objects: "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}"
  findings: {unused-field: no CronJob}
- name: a url rule comes first, and its token is filled in the field
  spec:
    rules: [{match: {kind: Task}, url: "http://h/{{ object.metadata.uid }}", audience: a}]
    fields: &task_in_data [{match: {kind: ConfigMap}, path: $.data.url, ref: {apiVersion: example.com/v1, kind: Task, name: t}}]
  objects: &config_and_task |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: demo}, data: {url: x}}
    ---
    {apiVersion: example.com/v1, kind: Task, metadata: {name: t, namespace: demo}}
  want: {/0/data: {url: "http://h/${sink0}"}}
  reads: [t $.metadata.uid]
- name: observed state fills a field
  spec:
    onDeferred: keep
    rules: &task_by_uid [{match: {kind: Task}, url: "http://h/{{ object.metadata.uid }}"}]
    fields: *task_in_data
  objects: *config_and_task
  observed: "{apiVersion: example.com/v1, kind: Task, metadata: {name: t, namespace: demo, uid: u-1}}"
  want: {/0/data/url: "http://h/u-1"}
- name: a field waits for observed state
  spec: {onDeferred: keep, rules: *task_by_uid, fields: *task_in_data}
  objects: *config_and_task
  findings: {deferred-kept: uid}
- name: a deferred field is refused
  spec: {onDeferred: error, rules: *task_by_uid, fields: *task_in_data}
  objects: *config_and_task
  findings: {deferred-refused: uid}
- name: a field gets an address even where refs are kept
  spec:
    rules: [{match: {kind: Service}, action: keep}]
    fields: [{match: {kind: ConfigMap}, path: $.data.url, ref: {apiVersion: v1, kind: Service, name: s}}]
  objects: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: demo}, data: {url: x}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: s, namespace: demo}, spec: {ports: [{port: 80}]}}
  want: {/0/data/url: "http://s.demo.svc.cluster.local"}
- name: a path with several matches
  spec: {rules: *task_by_uid, fields: [{match: {kind: ConfigMap}, path: "$.metadata.*", ref: {apiVersion: example.com/v1, kind: Task, name: t}}]}
  objects: *config_and_task
  findings: {field-not-found: matches 2}
- name: a path to a map
  spec: {rules: *task_by_uid, fields: [{match: {kind: ConfigMap}, path: $.data, ref: {apiVersion: example.com/v1, kind: Task, name: t}}]}
  objects: *config_and_task
  findings: {field-not-found: not a string}
- name: two entries for one field
  spec:
    rules: [{match: {kind: Task}, url: "http://h"}]
    fields:
    - {match: {kind: ConfigMap}, path: $.data.url, ref: &task {apiVersion: example.com/v1, kind: Task, name: t}}
    - {match: {kind: ConfigMap, name: c}, path: "$.data['url']", ref: *task}
  objects: *config_and_task
  findings: {invalid-mapping: an earlier entry}
- name: a Secret is refused
  spec: {fields: [{match: {kind: Secret}, path: $.stringData.url, ref: *task}]}
  objects: "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {url: hunter2}}"
  findings: {invalid-mapping: Secret}
- name: an entry with both places
  spec: {fields: [{match: {kind: ConfigMap}, env: A, path: $.data.url, ref: *task}]}
  objects: *config_and_task
  findings: {invalid-mapping: both}
- name: an entry with an absolute uri
  spec: {fields: [{match: {kind: ConfigMap}, path: $.data.url, ref: *task, uri: "http://h"}]}
  objects: *config_and_task
  findings: {invalid-mapping: uri}
- name: an entry that would rename its object
  spec: {fields: [{match: {kind: ConfigMap}, path: $.metadata.name, ref: *task}]}
  objects: *config_and_task
  findings: {invalid-mapping: identity}
- name: an entry for a label
  spec: {fields: [{match: {kind: ConfigMap}, path: $.metadata.labels.url, ref: *task}]}
  objects: "{apiVersion: v1, kind: ConfigMap, metadata: {name: c, labels: {url: x}}}"
  findings: {field-not-found: is a label}
- name: an entry for the uri beside a ref
  spec: {fields: [{match: {kind: PingSource}, path: $.spec.sink.uri, ref: {apiVersion: v1, kind: Service, name: s}}]}
  sink: {ref: {apiVersion: v1, kind: Service, name: other}, uri: /x}
  findings: {invalid-mapping: part of a Destination}
