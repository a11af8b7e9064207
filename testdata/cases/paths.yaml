- name: a key that the applier would take for a number is quoted
  url: "http://h/{{ object.status['zone-2east'] }}/{{ object.status['x--y'] }}/{{ object.status['zone-2'] }}"
  uri: http://h/${sink0}/${sink1}/${sink2}
  reads: ["nightly $.status['zone-2east']", "nightly $.status['x--y']", nightly $.status.zone-2]
- name: a bare filter tests truth in observed state
  url: "http://h/{{ object | jsonpath('$.status.pods[?(@.up)].id') }}"
  observed: &pods "{apiVersion: example.com/v1, kind: Task, metadata: {name: nightly, namespace: demo}, status: {pods: [{id: a, up: false}, {id: b, up: true}, {id: c}]}}"
  uri: http://h/b
- name: a filter on which releases of kpt disagree is left to the applier
  url: "http://h/{{ object | jsonpath('$.status.pods[?(@.up != false)].id') }}"
  observed: *pods
  uri: http://h/${sink0}
  reads: ["nightly $.status.pods[?(@.up != false)].id"]
- name: a filter that the applier lacks still reads observed state
  url: "http://h/{{ object | jsonpath('$.status.pods[?!@.up].id') }}"
  observed: *pods
  uri: http://h/c
- name: a bare filter tests presence in the package
  task: {pods: [{id: a, up: false}, {id: b}]}
  url: "http://h/{{ object | jsonpath('$.spec.pods[?(@.up)].id') }}"
  uri: http://h/a
- name: a function that the applier lacks
  url: "http://h/{{ object | jsonpath('$.status.pods[?(defined(@.up))].id') }}"
  findings: {template-failed: no function `defined`}
- name: a hand-written key that the applier cannot read
  objects: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: copy
      namespace: demo
      annotations:
        config.kubernetes.io/apply-time-mutation: |
          - {sourceRef: {kind: Service, name: db, namespace: demo}, sourcePath: $.kind, targetPath: $.data.zone-2east}
    data: {zone-2east: unset}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: db, namespace: demo}}
  findings: {invalid-path: "write `['zone-2east']`"}
