- name: scalars print as YAML writes them
  task: {flag: true, whole: 1000.0, part: 0.5}
  url: "http://h/{{ object.spec.flag }}/{{ object.spec.whole }}/{{ object.spec.part }}/{{ 'x' ~ object.spec.flag ~ 2.0 }}/{{ [true, 1.0] | join('-') }}"
  uri: http://h/true/1000/0.5/xtrue2/true-1
- {name: null cannot be printed, task: {a: null}, url: "http://h/{{ object.spec.a }}", findings: {template-failed: "`object.spec.a` is null"}}
- {name: null is not text for a filter, task: {a: null}, url: "http://h/{{ object.spec.a | upper }}", findings: {template-failed: "got null"}}
- {name: null is not zero, task: {a: null}, url: "http://h:{{ object.spec.a | int }}", findings: {template-failed: not an integer}}
- {name: a map cannot be printed, task: {a: 1}, url: "http://h/{{ object.spec }}", findings: {template-failed: a map}}
- name: a missing field names the object, the path and the nearest key
  task: {queue: fast, zone: a}
  url: "http://h/{{ object.spec.queu }}"
  findings: {missing-field: "Task demo/nightly has no `spec.queu`: the nearest key is `queue`"}
- {name: a missing field in a condition, task: {a: 1}, url: "http://h/{% if object.spec.b %}x{% endif %}", findings: {missing-field: spec.b}}
- {name: a missing attribute in map, task: {l: [{a: 1}, {}]}, url: "http://h/{{ object.spec.l | map(attribute='a') | join }}", findings: {template-failed: undefined}}
- {name: the first of nothing, task: {l: []}, url: "http://h/{{ [object.spec.l | first] | tojson }}", findings: {missing-field: undefined}}
- name: defaults and tests reach any depth
  task: {ports: [{port: 1}, {name: http, port: 2}]}
  url: >-
    http://h/{{ object.spec.a.b[3].c | default('d') }}/{{ object.spec.a.b is defined }}/{{ 'ports' in object.spec }}/{{
    (object.spec.ports | selectattr('name', 'defined') | first).port }}/{{ object | jsonpath('$.spec.no') | default(7) }}
  uri: http://h/d/false/true/2/7
- name: loops take keys in sorted order under every host
  task: {q: {b: 2, a: 1}}
  url: "http://h/?{% for k, v in object.spec.q | items %}{{ k }}={{ v }}{{ '&' | safe if not loop.last }}{% endfor %}"
  uri: http://h/?a=1&b=2
- {name: a missing key of a table, task: {a: z}, url: "http://h/{{ object.spec.a | lookup({'y': 1}) }}", findings: {template-failed: "no `z`"}}
- {name: bad base64, url: "http://h/{{ '%%' | b64decode }}", findings: {template-failed: "`%%` is not base64"}}
- {name: a word is no boolean, url: "http://h/{{ 'yes' | to_bool }}", findings: {template-failed: "`yes`"}}
- {name: no match to extract, url: "http://h/{{ 'abc' | regex_extract('[0-9]') }}", findings: {template-failed: "`abc`"}}
- {name: no such group, url: "http://h/{{ 'abc' | regex_extract('b', 2) }}", findings: {template-failed: group 2}}
- {name: a backslash that Jinja ate, url: "http://h/{{ 'a b' is matching('\\bb') }}", findings: {template-failed: backslashes}}
- {name: several matches of a path, task: {l: [1, 2]}, url: "http://h/{{ object | jsonpath('$.spec.l[*]') }}", findings: {template-failed: 2 fields}}
- name: a whole number and its text hash alike
  url: "http://h/{{ 12 | sha1 == '12' | sha1 }}/{{ 12.0 | sha1 == '12' | sha1 }}/{{ {'b': 1, 'a': '<'} | tojson | b64encode }}"
  uri: http://h/true/true/eyJhIjoiXHUwMDNjIiwiYiI6MX0%3D

- {name: a value stays in its place, task: {v: "a b?c#d&e"}, url: "http://h/{{ object.spec.v }}?q={{ object.spec.v }}", uri: "http://h/a%20b%3Fc%23d%26e?q=a%20b%3Fc%23d%26e"}
- {name: urlencode is not doubled, task: {v: "a b~"}, url: "{% set v = object.spec.v | urlencode %}http://h/{{ v }}/{{ object.spec.v | urlencode }}", uri: "http://h/a%20b~/a%20b~"}
- {name: safe opts out, task: {v: "a?b=c"}, url: "http://h/{{ object.spec.v | safe }}", uri: "http://h/a?b=c"}
- {name: tojson does not opt out, url: "http://h/{{ ['a?'] | tojson }}", uri: "http://h/%5B%22a%3F%22%5D"}
- {name: the first value may be a whole URL, task: {v: "https://h/a?b"}, url: " {{ object.spec.v }}&c={{ '&' }}", uri: "https://h/a?b&c=%26"}
- {name: a value cannot add a user, task: {v: a@b}, url: "http://{{ object.spec.v }}/", findings: {unsafe-value: "'@'"}}
- {name: a host cannot be empty, task: {v: ""}, url: "http://{{ object.spec.v }}.svc/", findings: {unsafe-value: is empty}}
- {name: dots from two sides, task: {v: "."}, url: "http://h/a/.{{ object.spec.v }}/b", findings: {unsafe-value: segment}}
- {name: dots after urlencode, task: {v: ".."}, url: "http://h/a/{{ object.spec.v | urlencode }}", findings: {unsafe-value: segment}}
- {name: a value cannot forge a token, task: {v: "http://h/${sink0}"}, url: "{{ object.spec.v }}", findings: {unsafe-value: tokens}}
- {name: a port must be a number, task: {v: http}, url: "http://h:{{ object.spec.v }}", findings: {invalid-url: port}}
- {name: a folded line leaves a space, url: "http://h/a /b", findings: {invalid-url: white space}}
- name: a printed macro is escaped from inside
  spec: {macros: "{% macro link(v) %}http://h/{{ v }}?x=1{% endmacro %}"}
  url: "{{ link('a?b') }}"
  uri: http://h/a%3Fb?x=1
- name: a macro that is filtered is a value
  spec: {macros: "{% macro inner(v) %}{{ v }}?{% endmacro %}{% macro outer() %}{{ inner('a') }}b{% endmacro %}"}
  url: "http://h/{{ outer() | upper }}/{% filter upper %}c?{% endfilter %}"
  uri: http://h/A%3FB/C%3F

- name: a sibling is chosen by a templated label, and by another sibling
  task: {team: blue}
  rule:
    siblings:
      a: {apiVersion: v1, kind: ConfigMap, labels: {team: "{{ object.spec.team }}"}}
      b: {kind: Service, name: "{{ a.data.service }}"}
      unread: {kind: Service, name: absent}
  url: "http://{{ b.metadata.name }}{% if false %}{{ unread.metadata.name }}{% endif %}"
  objects: &teams |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: blue, namespace: demo, labels: {team: blue, env: x}}, data: {service: web}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: red, namespace: demo, labels: {team: red, env: x}}, data: {service: other, port: "1"}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: demo}}
  uri: http://web
- {name: no sibling, rule: {siblings: {s: {apiVersion: v1, kind: Service, name: wbe}}}, url: "http://{{ s.metadata.name }}", objects: *teams, findings: {sibling-not-found: Service demo/web}}
- {name: two siblings, rule: {siblings: {s: {kind: ConfigMap, labels: {env: x}}}}, url: "http://{{ s.metadata.name }}", objects: *teams, findings: {ambiguous-object: demo/red}}
- {name: a sibling selects itself, rule: {siblings: {s: {kind: Service, name: "{{ s.metadata.name }}"}}}, url: "http://{{ s.metadata.name }}", findings: {template-failed: itself}}
- name: values merge in name order
  spec: {values: {port: "9", keep: k}, valuesFrom: [{kind: ConfigMap, labels: {env: x}}]}
  url: "http://{{ values.service }}:{{ values.port }}/{{ values.keep }}"
  objects: *teams
  uri: http://other:1/k
- name: a generated name is not final
  rule: {siblings: {c: {kind: ConfigMap, name: made}}}
  url: "http://h/{{ c.metadata.name }}"
  objects: "{apiVersion: v1, kind: ConfigMap, metadata: {name: made, namespace: demo, annotations: {internal.config.kubernetes.io/needsHashSuffix: enabled}}}"
  findings: {unknown-name: hash}
- name: templates see no annotation of ours or of the host
  url: "http://h/{{ holder.metadata.annotations is defined }}/{{ holder.spec.sink.ref.name }}/{{ holder.spec.sink.uri is defined }}"
  uri: http://h/false/nightly/false

- name: a Secret's metadata can be read
  rule: &secret-rule {siblings: {s: {apiVersion: v1, kind: Secret, name: hook}}}
  url: "http://h/{{ s.metadata.name }}/{{ s.type }}"
  objects: &secret |
    apiVersion: v1
    kind: Secret
    metadata:
      name: hook
      namespace: demo
      annotations:
        config.kubernetes.io/local-config: "true"
        kubectl.kubernetes.io/last-applied-configuration: '{"stringData": {"key": "hunter2"}}'
    type: Opaque
    stringData: {key: hunter2}
  uri: http://h/hook/Opaque
- {name: Secret by default, rule: *secret-rule, objects: *secret, url: "http://h/{{ s.stringData.key | default('x') }}", findings: &secret-read {secret-read: Secret demo/hook}}
- {name: Secret by attr, rule: *secret-rule, objects: *secret, url: "http://h/{{ (s | attr('stringData')).key }}", findings: *secret-read}
- {name: Secret by map, rule: *secret-rule, objects: *secret, url: "http://h/{{ [s] | map(attribute='stringData.key', default='') | join }}", findings: *secret-read}
- {name: Secret by descent, rule: *secret-rule, objects: *secret, url: "http://h/{{ s | jsonpath('$..key') }}", findings: *secret-read}
- {name: Secret by a filter, rule: *secret-rule, objects: *secret, url: "http://h/{{ s | jsonpath('$[?(@.key==\"a\")]') }}", findings: *secret-read}
- {name: Secret by tojson, rule: *secret-rule, objects: *secret, url: "http://h/{{ s | tojson }}", findings: *secret-read}
- {name: Secret by pprint, rule: *secret-rule, objects: *secret, url: "http://h/{{ s | pprint }}", findings: *secret-read}
- {name: Secret by a loop, rule: *secret-rule, objects: *secret, url: "http://h/{% for k in s %}{{ s[k] }}{% endfor %}", findings: *secret-read}
- {name: Secret by its last-applied copy, rule: *secret-rule, objects: *secret, url: "http://h/{{ s.metadata.annotations | tojson }}", findings: *secret-read}
- name: Secret by a macro
  spec: {macros: "{% macro key(x) %}{{ x.stringData.key }}{% endmacro %}"}
  rule: *secret-rule
  objects: *secret
  url: "http://h/{{ key(s) }}"
  findings: *secret-read
- {name: Secret by valuesFrom, spec: {valuesFrom: [{kind: Secret, name: hook}]}, objects: *secret, findings: {secret-read: Secret}}
- name: Secret by the source line of a finding
  objects: "{apiVersion: v1, kind: Secret, metadata: {name: s, annotations: {config.kubernetes.io/depends-on: x}}, stringData: {key: hunter2}}"
  findings: {invalid-mutation: depends-on}
- name: Secret by the source line of a syntax error
  objects: "{apiVersion: v1, kind: Secret, stringData: {key: hunter2, key: x}}"
  findings: {invalid-yaml: duplicate}

- name: a fallback may be missing too
  task: {b: 1}
  url: "http://h/{{ object.spec.a | default(object.spec.c) | default(80) }}/{{ object.spec.b | default(object.spec.c) }}"
  uri: http://h/80/1
- {name: but not the last one, task: {}, url: "http://h/{{ object.spec.a | default(object.spec.c) }}", findings: {missing-field: object.spec.c}}
- name: urlencode is not doubled after other steps, and a field beside it is still encoded
  task: {v: "a/b c", raw: "%41"}
  url: "http://h/{{ object.spec.v | urlencode | replace('/', '%2F') }}/{{ ['a b'] | map('urlencode') | join }}/{{ object.spec.raw }}?{{ {'k': 'a&'} | urlencode }}"
  uri: http://h/a%2Fb%20c/a%20b/%2541?k=a%26
- {name: arguments print as values do, url: "http://h/{{ 'a-b' | replace('b', true) }}/{{ [1.0] | map('string') | join }}", uri: "http://h/a-true/1"}
- {name: null is not text through map, url: "http://h/{{ [none] | map('upper') | join }}", findings: {template-failed: got null}}
- {name: an empty search, url: "http://h/{{ 'ab' | replace('', 'x') }}", findings: {template-failed: empty}}
- name: a pattern for DNS names fits the limit
  url: "http://h/{{ 'a.b' is matching('^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?([.][a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?){0,10}$') }}"
  uri: http://h/true
- name: Secret by the record of a comment
  objects: |
    apiVersion: v1
    kind: Secret
    metadata: {name: s, namespace: demo}
    stringData:
      url: db://hunter2@old # apply-time-mutation: db://${/Service/db:$.spec.clusterIP}
  reads: [db $.spec.clusterIP]
  want: {/0/metadata/annotations/fn.kpt.dev~1resolved-sinks: "version: 1\nmutations:\n- {path: $.stringData.url, token: \"${ref0}\", from: comment}"}
  findings: {source-not-found: db}
