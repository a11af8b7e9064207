# Rules, entries and objects are looked up, not scanned. These give what a scan would.

- name: the first rule decides, whatever it matches by
  spec:
    rules:
    - {match: {kind: Task, labels: {tier: slow}}, url: "http://slow"}
    - {match: {kind: Task, namespace: demo}, url: "http://namespace"}
    - {match: {kind: Task, labels: {tier: fast}}, url: "http://fast"}
    - {match: {kind: Task, name: t}, url: "http://name"}
  sink: &to-t {ref: {apiVersion: example.com/v1, kind: Task, name: t}}
  objects: "{apiVersion: example.com/v1, kind: Task, metadata: {name: t, namespace: demo, labels: {tier: fast}}}"
  uri: http://namespace

- name: a rule by labels for an absent target is not passed over
  spec: &by-labels
    rules:
    - {match: {kind: Task, labels: {tier: slow}}, url: "http://slow"}
    - {match: {kind: Task, name: t}, url: "http://name", external: true}
  sink: *to-t
  findings: {target-not-found: matches by labels}

- name: nor is one whose label is filled at apply time
  spec: *by-labels
  sink: *to-t
  objects: |
    apiVersion: example.com/v1
    kind: Task
    metadata:
      name: t
      namespace: demo
      labels:
        tier: later # apply-time-mutation: ${/ConfigMap/tiers:$.data.t}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: tiers, namespace: demo}, data: {t: slow}}
  findings: {unknown-value: filled at apply time}

- name: each copy gets its own of many siblings
  spec:
    rules:
    - match: {kind: Task}
      siblings: {runner: {apiVersion: v1, kind: Service, labels: {role: runner}}}
      url: "http://{{ runner.metadata.name }}"
  objects: |
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: t2-ping, namespace: demo, annotations: {internal.config.kubernetes.io/prefixes: t2-}},
      spec: {sink: {ref: {apiVersion: example.com/v1, kind: Task, name: t2-task}}}}
    --- {apiVersion: example.com/v1, kind: Task, metadata: {name: t2-task, namespace: demo, annotations: {internal.config.kubernetes.io/prefixes: t2-}}}
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: t7-ping, namespace: demo, annotations: {internal.config.kubernetes.io/prefixes: t7-}},
      spec: {sink: {ref: {apiVersion: example.com/v1, kind: Task, name: t7-task}}}}
    --- {apiVersion: example.com/v1, kind: Task, metadata: {name: t7-task, namespace: demo, annotations: {internal.config.kubernetes.io/prefixes: t7-}}}
    --- {apiVersion: v1, kind: Service, metadata: {name: t0-runner, namespace: demo, labels: {role: runner}, annotations: {internal.config.kubernetes.io/prefixes: t0-}}}
    --- {apiVersion: v1, kind: Service, metadata: {name: t1-runner, namespace: demo, labels: {role: runner}, annotations: {internal.config.kubernetes.io/prefixes: t1-}}}
    --- {apiVersion: v1, kind: Service, metadata: {name: t2-runner, namespace: demo, labels: {role: runner}, annotations: {internal.config.kubernetes.io/prefixes: t2-}}}
    --- {apiVersion: v1, kind: Service, metadata: {name: t3-runner, namespace: demo, labels: {role: runner}, annotations: {internal.config.kubernetes.io/prefixes: t3-}}}
    --- {apiVersion: v1, kind: Service, metadata: {name: t4-runner, namespace: demo, labels: {role: runner}, annotations: {internal.config.kubernetes.io/prefixes: t4-}}}
    --- {apiVersion: v1, kind: Service, metadata: {name: t5-runner, namespace: demo, labels: {role: runner}, annotations: {internal.config.kubernetes.io/prefixes: t5-}}}
    --- {apiVersion: v1, kind: Service, metadata: {name: t6-runner, namespace: demo, labels: {role: runner}, annotations: {internal.config.kubernetes.io/prefixes: t6-}}}
    --- {apiVersion: v1, kind: Service, metadata: {name: t7-runner, namespace: demo, labels: {role: runner}, annotations: {internal.config.kubernetes.io/prefixes: t7-}}}
    --- {apiVersion: v1, kind: Service, metadata: {name: t8-runner, namespace: demo, labels: {role: runner}, annotations: {internal.config.kubernetes.io/prefixes: t8-}}}
  want: {/0/spec/sink/uri: "http://t2-runner", /2/spec/sink/uri: "http://t7-runner"}

- name: a subject by the key of a label
  objects: |
    --- {apiVersion: example.com/v1, kind: Barn, metadata: {name: empty, namespace: farm}}
    --- {apiVersion: example.com/v1, kind: Barn, metadata: {name: hayloft, namespace: farm, labels: {stock: hay}}}
    --- {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: tow, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'},
        subject: {apiVersion: example.com/v1, kind: Barn, selector: {matchExpressions: [{key: stock, operator: Exists}]}}}}
  findings: {subject-not-bindable: "Barn farm/hayloft has no pod template"}

- name: a failed lookup lists the first keys of a long table
  spec:
    values: {q19: x, q18: x, q17: x, q16: x, q15: x, q14: x, q13: x, q12: x, q11: x, q10: x, q09: x, q08: x, q07: x, q06: x, q05: x, q04: x, q03: x, q02: x, q01: x, q00: x}
  url: "http://h/{{ ref.name | lookup(values) }}"
  findings: {template-failed: "q15"}
