# Each case gives the `target` of package.yaml a mutation annotation, by hand. DB stands for a sourceRef to
# its Service. `wants` is what the author meant the live `spec` to hold. With `refused`, that finding
# is ours, and the real applier must fail or leave another value. `other` annotates the ConfigMap `other`.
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
