# Each case gives the `target` of package.yaml a mutation annotation, by hand. DB stands for a sourceRef to
# its Service. `wants` is what the author meant the live `spec` to hold. With `refused`, that finding
# is ours, and the real applier must fail or leave another value. `other` annotates the ConfigMap `other`,
# and `files` are added to the package.
- {entries: "[{DB, sourcePath: '$.spec.ports[0].port', targetPath: $.spec.count}]", wants: {/count: 5432}}
- {entries: "[{DB, sourcePath: '$.spec.ports[-1].name', targetPath: $.spec.dash-key}]", wants: {/dash-key: admin}}
- {entries: "[{DB, sourcePath: $.spec.ports.0.name, targetPath: \"$.spec['a.b/c']\"}]", wants: {/a.b~1c: sql}}
- entries: |
    - {DB, sourcePath: '$.spec.ports[?(@.name=="admin" && @.port > 80)].port', targetPath: $.spec.text, token: '${x}'}
    - {DB, sourcePath: '$["metadata"].name', targetPath: $.spec.text, token: '${y}'}
    - {DB, sourcePath: "$.spec.ports[?(@.name =~ '^s')].name", targetPath: "$.spec.env[?(@.name=='A')].value", unknown: key}
  wants: {/text: a-81-db, /env/0/value: sql}
- {entries: "[{sourceRef: {apiVersion: v1, kind: ConfigMap, name: other, namespace: NS}, sourcePath: $.data.key, targetPath: $.spec.plain}]", wants: {/plain: v}}
- {entries: "[{sourceRef: {group: rbac.authorization.k8s.io, kind: ClusterRole, name: NS}, sourcePath: $.kind, targetPath: $.spec.plain}]", wants: {/plain: ClusterRole}}
- {entries: "[{sourceRef: {group: my.batch.job, kind: JobDefinition, name: 'no', namespace: NS}, sourcePath: \"$.spec.items[?(@['dash-key']=='k')].id\", targetPath: $.spec.count}]", wants: {/count: 7}}
- {entries: "[{sourceRef: {group: my.batch.job, kind: JobDefinition, name: 'no', namespace: NS}, sourcePath: \"$.spec.items[?(@.under_score=='k')].id\", targetPath: $.spec.count}]", wants: {/count: 7}}
- entries: |
    - {DB, sourcePath: $.kind, targetPath: "$.spec['two--dashes']"}
    - {DB, sourcePath: $.kind, targetPath: "$.spec['queue-2eu']"}
    - {DB, sourcePath: $.kind, targetPath: "$.spec.'plain'."}
    - {DB, sourcePath: '$.spec.ports[?(LENGTH(@.name) + 1 == 4)].port', targetPath: '$.spec[absent, count]'}
  wants: {/two--dashes: Service, /queue-2eu: Service, /plain: Service, /count: 5432}
- {entries: "[{DB, sourcePath: $.kind, targetPath: '$.spec.flags[?(@.ready)].value'}]", wants: {/flags/0/value: "", /flags/1/value: Service}}
- {entries: "[{DB, sourcePath: $.kind, targetPath: '$.spec.flags[?(@.ready == FALSE)].value'}]", wants: {/flags/0/value: Service}}
- {entries: "[{DB, sourcePath: $.kind, targetPath: \"$.spec.env[?(@.name =~ '^A')].value\"}]", wants: {/env/0/value: Service}}
- {entries: "[]", wants: {/count: 0}}
- entries: "[{sourceRef: {kind: ConfigMap, name: other, namespace: NS}, sourcePath: $.data.key, targetPath: $.spec.plain}]"
  other: {config.kubernetes.io/apply-time-mutation: "[{DB, sourcePath: $.metadata.name, targetPath: $.data.key}]"}
  wants: {/plain: db}
- {entries: "[]", other: {config.kubernetes.io/depends-on: rbac.authorization.k8s.io/namespaces//ClusterRole/NS}, wants: {/count: 0}}
- {entries: "[{sourceRef: {group: rbac.authorization.k8s.io, kind: ClusterRole, name: NS, namespace: ''}, sourcePath: $.kind, targetPath: $.spec.plain}]", wants: {/plain: ClusterRole}}
- {entries: "[{DB, sourcePath: '$.spec.ports[?(@.protocol==\"TCP\" && @.port==81)].targetPort', targetPath: $.spec.count}]", wants: {/count: 81}}
- entries: "[{sourceRef: {kind: Secret, name: login, namespace: NS}, sourcePath: $.data.user, targetPath: $.spec.plain}]"
  files: &secret {secret.yaml: "{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: NS}, stringData: {user: ann}}"}
  wants: {/plain: YW5u}

- {refused: invalid-source, entries: "[{sourceRef: {kind: Service, name: db}, sourcePath: $.kind, targetPath: $.spec.plain}]", wants: {/plain: Service}}
- {refused: invalid-source, entries: "[{sourceRef: {group: core, kind: Service, name: db, namespace: NS}, sourcePath: $.kind, targetPath: $.spec.plain}]", wants: {/plain: Service}}
- {refused: invalid-source, entries: "[{sourceRef: {kind: ConfigMap, name: local, namespace: NS}, sourcePath: $.data.key, targetPath: $.spec.plain}]", wants: {/plain: v}}
- {refused: invalid-source, entries: "[{sourceRef: {group: rbac.authorization.k8s.io, kind: ClusterRole, name: NS, namespace: NS}, sourcePath: $.kind, targetPath: $.spec.plain}]", wants: {/plain: ClusterRole}}
- {refused: source-not-found, entries: "[{sourceRef: {kind: Service, name: absent, namespace: NS}, sourcePath: $.kind, targetPath: $.spec.plain}]", wants: {/plain: Service}}
- {refused: invalid-mutation, entries: "[{sourceRef: {group: my.batch.job, kind: JobDefinition, name: no, namespace: NS}, sourcePath: $.kind, targetPath: $.spec.plain}]", wants: {/plain: JobDefinition}}
- {refused: invalid-mutation, entries: "{DB, sourcePath: $.kind, targetPath: $.spec.plain}", wants: {/plain: Service}}
- {refused: invalid-mutation, entries: "[]", other: {config.kubernetes.io/depends-on: "/namespaces/NS/Service/db,/namespaces/NS/Service/db"}, wants: {/count: 0}}
- {refused: invalid-path, entries: "[{DB, sourcePath: .kind, targetPath: $.spec.plain}]", wants: {/plain: Service}}
- {refused: invalid-path, entries: "[{DB, sourcePath: $.kind, targetPath: '$.spec.env[name=A].value'}]", wants: {/env/0/value: Service}}
- {refused: invalid-path, entries: "[{DB, sourcePath: '$.spec.ports[?@.port==81].name', targetPath: $.spec.plain}]", wants: {/plain: admin}}
- {refused: invalid-path, entries: "[{DB, sourcePath: '$.spec.ports[?(@.port=81)].name', targetPath: $.spec.plain}]", wants: {/plain: admin}}
- {refused: invalid-path, entries: "[{DB, sourcePath: '$.spec.ports[?(@.name==sql)].name', targetPath: $.spec.plain}]", wants: {/plain: sql}}
- {refused: invalid-path, entries: "[{DB, sourcePath: '$.spec.ports[?(!(@.port==81))].name', targetPath: $.spec.plain}]", wants: {/plain: sql}}
- {refused: invalid-path, entries: "[{sourceRef: {group: my.batch.job, kind: JobDefinition, name: 'no', namespace: NS}, sourcePath: \"$.spec.items[?(@.dash-key=='k')].id\", targetPath: $.spec.count}]", wants: {/count: 7}}
- {refused: invalid-path, entries: "[{DB, sourcePath: '$.spec.ports[*].port', targetPath: $.spec.count}]", wants: {/count: 5432}}
- {refused: invalid-path, entries: "[{DB, sourcePath: $.kind, targetPath: $.spec.absent}]", wants: {/absent: Service}}
- {refused: invalid-path, entries: "[{DB, sourcePath: $.kind, targetPath: \"$.spec.env[?(@.name=='B')].value\"}]", wants: {/env/1/value: Service}}
- {refused: invalid-path, entries: "[{DB, sourcePath: $.kind, targetPath: $.spec.two--dashes}]", wants: {/two--dashes: Service}}
- {refused: invalid-path, entries: "[{DB, sourcePath: $.kind, targetPath: $.spec.queue-2eu}]", wants: {/queue-2eu: Service}}
- {refused: invalid-path, entries: "[{DB, sourcePath: '$.spec.ports[?(defined(@.name))].name', targetPath: $.spec.plain}]", wants: {/plain: sql}}
- {refused: invalid-path, entries: "[{DB, sourcePath: $.kind, targetPath: '$.spec.env[?(@.value)].name'}]", wants: {/env/0/name: Service}}
- {refused: invalid-path, entries: "[{DB, sourcePath: $.kind, targetPath: \"$.spec.flags[?(@.ready =~ 'true')].value\"}]", wants: {/flags/1/value: Service}}
- {refused: token-mismatch, entries: "[{DB, sourcePath: $.kind, targetPath: $.spec.count, token: '0'}]", wants: {/count: Service}}
- {refused: token-mismatch, entries: "[{DB, sourcePath: $.kind, targetPath: $.spec.text, token: '${z}'}]", wants: {/text: "a-Service-${y}"}}
- refused: mutation-conflict
  entries: "[{DB, sourcePath: $.kind, targetPath: $.spec.plain, token: $t1}, {DB, sourcePath: $.metadata.name, targetPath: $.spec.plain, token: $t10}]"
  wants: {/plain: Service-db}
- refused: mutation-conflict
  entries: "[{DB, sourcePath: $.kind, targetPath: $.spec.plain}, {DB, sourcePath: $.metadata.name, targetPath: \"$.spec['plain']\"}]"
  wants: {/plain: Service}
- {refused: dependency-cycle, entries: "[{sourceRef: {group: my.batch.job, kind: JobDefinition, name: target, namespace: NS}, sourcePath: $.kind, targetPath: $.spec.plain}]", wants: {/plain: JobDefinition}}
- refused: dependency-cycle
  entries: "[{sourceRef: {kind: ConfigMap, name: other, namespace: NS}, sourcePath: $.data.key, targetPath: $.spec.plain}]"
  other: {config.kubernetes.io/depends-on: my.batch.job/namespaces/NS/JobDefinition/target}
  wants: {/plain: v}
- refused: dependency-cycle
  entries: "[]"
  files:
    loop.yaml: |
      {apiVersion: my.batch.job/v1alpha1, kind: Pool, metadata: {name: NS-a, annotations: {config.kubernetes.io/depends-on: my.batch.job/Pool/NS-b}}}
      ---
      {apiVersion: my.batch.job/v1alpha1, kind: Pool, metadata: {name: NS-b, annotations: {config.kubernetes.io/depends-on: my.batch.job/Pool/NS-a}}}
  wants: {}
- refused: invalid-source
  entries: "[{sourceRef: {kind: ConfigMap, name: json, namespace: NS}, sourcePath: $.kind, targetPath: $.spec.plain}]"
  files: &json {source.json: '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "json", "namespace": "NS"}}'}
  wants: {}
- {refused: invalid-source, entries: "[]", other: {config.kubernetes.io/depends-on: /namespaces/NS/ConfigMap/json}, files: *json, wants: {}}
- {refused: invalid-source, entries: "[]", other: {config.kubernetes.io/depends-on: /namespaces//Service/db}, wants: {}}
- {refused: invalid-source, entries: "[{sourceRef: {kind: Service, name: db, namespace: ''}, sourcePath: $.kind, targetPath: $.spec.plain}]", wants: {}}
- {refused: invalid-path, entries: "[{DB, sourcePath: '$.kind[0:4]', targetPath: $.spec.plain}]", wants: {}}
- {refused: invalid-path, entries: "[{DB, sourcePath: '$.kind[0]', targetPath: $.spec.plain}]", wants: {}}
- {refused: invalid-path, entries: "[{DB, sourcePath: '$.metadata.uid[0:8]', targetPath: $.spec.plain}]", wants: {}}
- {refused: invalid-path, entries: "[{DB, sourcePath: $.kind, targetPath: '$.spec.text[0:1]'}]", wants: {}}
- {refused: doubtful-source, entries: "[{sourceRef: {kind: ConfigMap, name: other, namespace: NS}, sourcePath: $.data.kye, targetPath: $.spec.plain}]", wants: {}}
- {refused: doubtful-source, entries: "[{DB, sourcePath: $.spec.clusterIp, targetPath: $.spec.plain}]", wants: {}}
- {refused: doubtful-source, entries: "[{DB, sourcePath: '$.spec.ports[2].port', targetPath: $.spec.count}]", wants: {}}
- {refused: doubtful-source, entries: "[{sourceRef: {kind: Secret, name: login, namespace: NS}, sourcePath: $.stringData.user, targetPath: $.spec.plain}]", files: *secret, wants: {}}
- refused: doubtful-source
  entries: "[]"
  other: {config.kubernetes.io/apply-time-mutation: "[{DB, sourcePath: '$.spec.ports[0].port', targetPath: $.data.key}]"}
  wants: {}
- refused: placeholder
  entries: "[]"
  files:
    unset.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: unset
        namespace: NS
        annotations:
          config.kubernetes.io/depends-on: service # kpt-set: /namespaces/NS/Service/${service}
  wants: {}
