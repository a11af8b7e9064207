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
- {name: a value cannot forge a token, task: {v: "http://h/${sink0}"}, url: "{{ object.spec.v }}", findings: {unsafe-value: tokens, orphaned-token: no mutation}}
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
# The `set`s decide at which step of the loop the fuel ends.
- name: fuel that ends at the words of a macro is blamed on the macros
  spec: {macros: "{% macro long() %}{% for i in range(50000) %}a{% endfor %}{% endmacro %}"}
  url: "{% set a = 1 %}{% set a = 1 %}{% set a = 1 %}{{ long() }}"
  findings: {template-failed: "steps (in `spec.macros` of the mapping)"}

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
  want: {/0/metadata/annotations/fn.kpt.dev~1resolved-sinks: "version: 3\nmutations:\n- {path: $.stringData.url, token: \"${ref0}\", from: comment}"}
  findings: {source-not-found: db}

# Text that is put together before it is printed.
- name: a tilde escapes each value
  task: &tame {host: jobs, path: "a/b c?"}
  url: &by-tilde "{{ 'http://' ~ object.spec.host ~ '.svc/' ~ object.spec.path ~ '?k=1' }}"
  uri: &escaped http://jobs.svc/a/b%20c%3F?k=1
- {name: a tilde cannot change the host, task: &wild {host: "me@elsewhere.test/#", path: a}, url: *by-tilde, findings: {unsafe-value: "'@'"}}
- name: a plus escapes each value
  task: *tame
  url: &by-plus "{{ 'http://' + object.spec.host + '.svc/' + object.spec.path + '?k=1' }}"
  uri: *escaped
- {name: a plus cannot change the host, task: *wild, url: *by-plus, findings: {unsafe-value: "'@'"}}
- name: a set block escapes each value
  task: *tame
  url: &by-set-block "{% set u %}http://{{ object.spec.host }}.svc/{{ object.spec.path }}?k=1{% endset %}{{ u }}"
  uri: *escaped
- {name: a set block cannot change the host, task: *wild, url: *by-set-block, findings: {unsafe-value: "'@'"}}
- name: a filter block escapes each value
  task: *tame
  url: &by-filter-block "{% filter lower %}HTTP://{{ object.spec.host }}.SVC/{{ object.spec.path }}?K=1{% endfilter %}"
  uri: *escaped
- {name: a filter block cannot change the host, task: *wild, url: *by-filter-block, findings: {unsafe-value: "'@'"}}
- name: a filter block after the scheme escapes each value
  task: *tame
  url: &by-filter-block-after-the-scheme "http://{% filter lower %}{{ object.spec.host }}.SVC/{{ object.spec.path }}?K=1{% endfilter %}"
  uri: *escaped
- {name: a filter block after the scheme cannot change the host, task: *wild, url: *by-filter-block-after-the-scheme, findings: {unsafe-value: "'@'"}}
- name: a filtered macro escapes each value
  task: *tame
  url: &by-filtered-macro "{% macro u(s) %} http://{{ s.host }}.svc/{{ s.path }}?k=1 {% endmacro %}{{ u(object.spec) | trim }}"
  uri: *escaped
- {name: a filtered macro cannot change the host, task: *wild, url: *by-filtered-macro, findings: {unsafe-value: "'@'"}}
- name: format escapes each value
  task: *tame
  url: &by-format "{{ 'http://%s.svc/%s?k=%d' | format(object.spec.host, object.spec.path, 1) }}"
  uri: *escaped
- {name: format cannot change the host, task: *wild, url: *by-format, findings: {unsafe-value: "'@'"}}
- name: format with names escapes each value
  task: *tame
  url: &by-format-with-names "{{ 'http://%(h)s.svc/%(p)s?k=1' | format(h=object.spec.host, p=object.spec.path) }}"
  uri: *escaped
- {name: format with names cannot change the host, task: *wild, url: *by-format-with-names, findings: {unsafe-value: "'@'"}}
- name: join escapes each value
  task: *tame
  url: &by-join "{{ ['http://', object.spec.host, '.svc/', object.spec.path, '?k=1'] | join }}"
  uri: *escaped
- {name: join cannot change the host, task: *wild, url: *by-join, findings: {unsafe-value: "'@'"}}
- name: replace escapes each value
  task: *tame
  url: &by-replace "{{ 'http://HOST.svc/PATH?k=1' | replace('HOST', object.spec.host) | replace('PATH', object.spec.path) }}"
  uri: *escaped
- {name: replace cannot change the host, task: *wild, url: *by-replace, findings: {unsafe-value: "'@'"}}
- name: a slice of a variable escapes each value
  task: *tame
  url: &by-slice-of-a-variable "{% set end = '?k=1&' %}{% set u = 'http://' ~ object.spec.host ~ '.svc/' ~ object.spec.path ~ end %}{{ u[:-1] }}"
  uri: *escaped
- {name: a slice of a variable cannot change the host, task: *wild, url: *by-slice-of-a-variable, findings: {unsafe-value: "'@'"}}
- name: map escapes each value
  task: *tame
  url: &by-map "{{ ['HTTP://' ~ object.spec.host ~ '.SVC/' ~ object.spec.path ~ '?K=1'] | map('lower') | first }}"
  uri: *escaped
- {name: map cannot change the host, task: *wild, url: *by-map, findings: {unsafe-value: "'@'"}}
- {name: jsonpath cannot change the host, task: *wild, url: "{{ {'u': 'http://' ~ object.spec.host} | jsonpath('$.u') }}", findings: {unsafe-value: "'@'"}}
- name: a pattern from values is a frame for its arguments
  spec: {values: {pattern: "http://jobs.svc/%s?k=1"}}
  task: *tame
  url: "{{ values.pattern | format(object.spec.path) }}"
  uri: http://jobs.svc/a/b%20c%3F?k=1
- name: but a frame that is not first is a value
  task: {host: "me@elsewhere.test/#", to: "a.b"}
  url: "{{ 'http://' ~ (object.spec.host | replace('me', object.spec.to)) ~ '.svc' }}"
  findings: {unsafe-value: "'@'"}
- name: a first value may still be a whole URL
  task: {base: "https://h:8443/api/", path: a_b/c}
  url: "{{ (object.spec.base | trim_suffix('/') ~ '/v_1/' ~ object.spec.path) | replace('_', '-') }}"
  uri: https://h:8443/api/v-1/a-b/c
- name: a value is not the template's own for having the same text
  task: {v: "?"}
  url: "{{ 'http://h/' ~ object.spec.v ~ '?' ~ 'k=1' }}"
  uri: http://h/%3F?k=1
- name: an empty suffix leaves the host whole
  task: {v: ""}
  url: "{{ 'http://jobs' ~ object.spec.v ~ '.svc' }}"
  uri: http://jobs.svc
- name: an empty part of a host does not
  task: {v: ""}
  url: "{{ 'http://jobs.' ~ object.spec.v }}"
  findings: {unsafe-value: is empty}
- name: nor does one that is joined after the scheme
  task: {v: ""}
  url: "http://{{ 'jobs-' ~ object.spec.v }}.svc"
  findings: {invalid-url: ends with}
- name: dots in joined text
  task: {v: ".."}
  url: "{{ 'http://h/a/%s/b' | format(object.spec.v) }}"
  findings: {unsafe-value: segment}
- name: a filter that hides where a value went
  task: *wild
  url: "{{ 'http://%.9s.svc' | format(object.spec.host) }}"
  findings: {unsafe-value: hides where}
- name: does no harm to a plain value
  task: *tame
  url: "{{ 'http://%.3s.svc/x' | format(object.spec.host) }}"
  uri: http://job.svc/x
- name: safe and urlencode hold for one part
  task: {a: "x?y=1"}
  url: "{{ 'http://h/' ~ (object.spec.a | safe) ~ '&b=' ~ (object.spec.a | urlencode) ~ '&c=' ~ object.spec.a }}"
  uri: http://h/x?y=1&b=x%3Fy%3D1&c=x%3Fy%3D1
- name: safe holds for the whole
  task: {v: "me@h/a?b"}
  url: "{{ ('http://' ~ object.spec.v) | safe }}"
  uri: http://me@h/a?b
- name: later in a URL joined text is one value
  task: *tame
  url: "{% set back %}http://{{ object.spec.host }}/?a=1{% endset %}http://h/{{ object.spec.host ~ '?' ~ 1 }}?back={{ back }}"
  uri: http://h/jobs%3F1?back=http%3A//jobs/%3Fa%3D1
- name: a hash of joined text is one value
  task: *tame
  url: "{{ 'http://h/?s=' ~ ((object.spec.path ~ ':') | b64encode) }}"
  uri: http://h/?s=YS9iIGM/Og%3D%3D

# A value may begin the path only where the host is complete.
- {name: a slash after a whole host, task: {v: /v1}, url: "http://jobs.svc{{ object.spec.v }}/run", uri: "http://jobs.svc/v1/run"}
- {name: a slash after a port, task: {v: /a}, url: "http://jobs:80{{ object.spec.v }}.json", uri: "http://jobs:80/a.json"}
- {name: nothing after a whole host, task: {v: ""}, url: "http://jobs.svc{{ object.spec.v }}/run", uri: "http://jobs.svc/run"}
- {name: nothing at the end, task: {v: ""}, url: "http://jobs.svc{{ object.spec.v }}", uri: "http://jobs.svc"}
- {name: a slash after a dash, task: {v: /a}, url: "http://jobs-{{ object.spec.v }}", findings: {unsafe-value: cut}}
- {name: a slash after a dot, task: {v: /a}, url: "http://jobs.{{ object.spec.v }}/run", findings: {unsafe-value: cut}}
- {name: a slash before the domain, task: {v: /a}, url: "http://jobs{{ object.spec.v }}.svc/run", findings: {unsafe-value: cut}}
- {name: a slash before a printed domain, task: {v: /a}, url: "http://jobs{{ object.spec.v }}{{ '.svc' }}", findings: {unsafe-value: cut}}
- {name: a slash before the port, task: {v: /a}, url: "http://jobs{{ object.spec.v }}:80", findings: {unsafe-value: cut}}
- {name: a slash for the port, task: {v: /a}, url: "http://jobs:{{ object.spec.v }}", findings: {unsafe-value: cut}}
- {name: nothing before the domain, task: {v: ""}, url: "http://jobs{{ object.spec.v }}.svc", findings: {unsafe-value: is empty}}
- {name: nothing after a dot, task: {v: ""}, url: "http://jobs.{{ object.spec.v }}/run", findings: {unsafe-value: is empty}}

# Types, and values that appliers disagree on.
- name: only Kubernetes' own string fields are text
  spec: {values: {byNamespace: false}}
  rule: {siblings: {g: {kind: Gateway, name: edge}}}
  objects: |
    apiVersion: example.com/v1
    kind: Gateway
    metadata: {name: edge, namespace: demo, labels: {tls: no}}
    spec:
      oncePerNamespace: false
      labels: {enabled: false}
      template: {metadata: {labels: {v: 1.10}}}
      selector: {v: 1e3}
      v: 1.1
      quoted: "no"
  url: >-
    http://h/{{ g.spec.oncePerNamespace or g.spec.labels.enabled or values.byNamespace or 'none' }}/{{
    g.spec.template.metadata.labels.v }}/{{ g.spec.selector.v }}/{{ g.spec.v }}/{{ g.spec.quoted == g.metadata.labels.tls }}
  uri: http://h/none/1.10/1e3/1.1/true
- name: a name or a version among the values keeps its spelling
  sink: {ref: {apiVersion: example.com/v1, kind: Task, name: nightly}}
  objects: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: values, namespace: demo}
    data: {name: 1e3, api: {appVersion: 1.10, minVersion: 2, ratio: 0.5}}
  spec: {valuesFrom: [{kind: ConfigMap, name: values}]}
  url: http://h/{{ values.name }}/{{ values.api.appVersion }}/{{ values.api.minVersion + 1 }}/{{ values.api.ratio * 3 }}
  uri: http://h/1e3/1.10/3/1.5
- name: a number that would lose a digit is not read
  rule: {siblings: {g: {kind: Gateway, name: edge}}}
  objects: "{apiVersion: example.com/v1, kind: Gateway, metadata: {name: edge, namespace: demo}, spec: {v: 1.10}}"
  url: http://h/{{ 'v' ~ g.spec.v }}
  findings: {unknown-value: put it in quotes}
- name: nor is one among the values
  objects: "{apiVersion: v1, kind: ConfigMap, metadata: {name: values, namespace: demo}, data: {apis: [1.10]}}"
  spec: {valuesFrom: [{kind: ConfigMap, name: values}]}
  url: http://h/{{ values.apis[0] }}
  findings: {unknown-value: the number 1.1}
- name: a plain no can be printed
  task: &plain-no {country: no, ports: [{open: off, port: 1}], flags: [yes]}
  url: >-
    {% set c = object.spec.country %}http://h/{{ c }}/{{ c | upper }}/{{ 'x' ~ object.spec.country | default('z') }}/{{
    'country' in object.spec and c is defined }}/{{ object.spec.ports | selectattr('open', 'defined') | length }}
  uri: http://h/no/NO/xno/true/1
- {name: a plain no in a branch, task: *plain-no, url: "http://h/{% if object.spec.country %}a{% endif %}", findings: {unknown-value: "`spec.country`"}}
- {name: a plain no through a variable, task: *plain-no, url: "http://h/{% set c = object.spec.country %}{{ 'a' if not c }}", findings: {unknown-value: "`spec.country`"}}
- {name: a plain no compared, task: *plain-no, url: "http://h/{{ object.spec.country == false }}", findings: {unknown-value: "`spec.country`"}}
- {name: a plain no before or, task: *plain-no, url: "http://h/{{ object.spec.country or 'a' }}", findings: {unknown-value: "`spec.country`"}}
- {name: a plain no in a test, task: *plain-no, url: "http://h/{{ object.spec.country is false }}", findings: {unknown-value: "`spec.country`"}}
- {name: a plain no as a key, task: *plain-no, url: "http://h/{{ object.spec.country | lookup({'no': 1}) }}", findings: {unknown-value: "`spec.country`"}}
- {name: a plain no under a default for false, task: *plain-no, url: "http://h/{{ object.spec.country | default('a', true) }}", findings: {unknown-value: "`spec.country`"}}
- {name: a plain no in a list, task: *plain-no, url: "http://h/{{ true in object.spec.flags }}", findings: {unknown-value: "`spec.flags[0]`"}}
- {name: a plain no in selectattr, task: *plain-no, url: "http://h/{{ object.spec.ports | selectattr('open') | length }}", findings: {unknown-value: "`spec.ports[0].open`"}}
- {name: a plain no in a loop's condition, task: *plain-no, url: "http://h/{% for p in object.spec.ports if p.open %}a{% endfor %}", findings: {unknown-value: "`spec.ports[0].open`"}}
- {name: a plain no in a JSONPath filter, task: *plain-no, url: "http://h/{{ object | jsonpath('$.spec.ports[?(@.open==false)].port') | default(2) }}", findings: {unknown-value: "`spec.ports[0].open`"}}
- name: a plain off from valuesFrom can be listed but not tested
  spec: {valuesFrom: [{kind: EnvironmentConfig, name: env}]}
  objects: "{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: env}, data: {tls: off}}"
  url: "http://h/{{ values | join }}/{{ values.tls }}/{{ 's' if values.tls }}"
  findings: {unknown-value: "`data.tls` of EnvironmentConfig"}
- name: a merge before the key, or beside it, is plain
  rule: &merged-rule {siblings: {c: {kind: Gateway, name: edge}}}
  objects: &merged |
    apiVersion: example.com/v1
    kind: Gateway
    metadata: {name: edge, namespace: demo}
    data:
      shared: &shared {host: shared, port: 80}
      early: {<<: *shared, host: early}
      late: {host: late, <<: *shared}
  url: "http://{{ c.data.early.host }}:{{ c.data.late.port }}"
  uri: http://early:80
- {name: a merge after the key, rule: *merged-rule, objects: *merged, url: "http://{{ c.data.late.host }}", findings: &late {unknown-value: "`data.late.host`"}}
- {name: a merge after the key in a hash, rule: *merged-rule, objects: *merged, url: "http://h/{{ c.data | sha1 }}", findings: *late}
- {name: a merge after the key in a JSONPath filter, rule: *merged-rule, objects: *merged, url: "http://h/{{ c | jsonpath('$.data[?(@.host==\"late\")].port') }}", findings: *late}
- {name: a merge after the key in values, spec: {valuesFrom: [{kind: Gateway, name: edge}]}, objects: *merged, url: "http://{{ values.late.host }}", findings: *late}

- {name: Secret by a hash of the whole, rule: *secret-rule, objects: *secret, url: "http://h/{{ s | sha256 }}", findings: *secret-read}
- {name: Secret by a copy, rule: *secret-rule, objects: *secret, url: "http://h/{{ dict(s) | length }}", findings: *secret-read}
- {name: Secret by a comparison, rule: *secret-rule, objects: *secret, url: "http://h/{{ s == holder }}", findings: *secret-read}
- {name: Secret by a wildcard, rule: *secret-rule, objects: *secret, url: "http://h/{{ s | jsonpath('$.*.key') }}", findings: *secret-read}
- {name: Secret inside a list, rule: *secret-rule, objects: *secret, url: "http://h/{{ [s] | jsonpath('$[0].type') }}", findings: *secret-read}

- name: a rule refuses in its own words
  task: {mode: batch}
  url: &refusing "{{ fail(ref.name ~ ' takes no events') if object.spec.mode != 'stream' }}http://h"
  findings: {template-failed: nightly takes no events}
- {name: and only where it says so, task: {mode: stream}, url: *refusing, uri: "http://h"}

- name: a misspelt attribute in rejectattr
  task: &backends {backends: [{host: b, weight: 2, draining: true}, {host: a, weight: 1, meta: {zone: z}}]}
  url: "http://{{ (object.spec.backends | rejectattr('drainign') | first).host }}"
  findings: {missing-field: "`draining`"}
- {name: a misspelt attribute in selectattr, task: *backends, url: "http://{{ (object.spec.backends | selectattr('meta.zoen', 'ne', 'z') | first).host }}", findings: {missing-field: "`zone`"}}
- {name: a misspelt attribute in sort, task: *backends, url: "http://{{ (object.spec.backends | sort(attribute='host,wieght') | first).host }}", findings: {missing-field: "`weight`"}}
- {name: a misspelt attribute in min, task: *backends, url: "http://{{ (object.spec.backends | min(attribute='wieght')).host }}", findings: {missing-field: "`weight`"}}
- {name: a misspelt attribute in groupby, task: *backends, url: "http://h/{{ object.spec.backends | groupby('wieght') | length }}", findings: {missing-field: "`weight`"}}
- {name: a misspelt attribute in sum, task: *backends, url: "http://h/{{ object.spec.backends | sum(attribute='wieght') }}", findings: {missing-field: "`weight`"}}
- {name: an attribute that is another word, task: *backends, url: "http://h/{{ object.spec.backends | rejectattr('post') | rejectattr('hosts') | sum(attribute='weight') }}", uri: "http://h/3"}
- name: an attribute that is optional is no misspelling
  task: *backends
  url: >-
    {% set all = object.spec.backends %}http://{{ (all | rejectattr('draining') | first).host }}/{{ all | rejectattr('disabled') | length }}/{{
    all | selectattr('hosts', 'defined') | length }}/{{ (all | sort(attribute='weight') | first).host }}/{{ all | groupby('weight') | length }}/{{
    all | unique(attribute='host') | length }}/{{ (all | max(attribute='weight')).host }}
  uri: http://a/2/0/a/2/2/b
- name: values on which two namespaces disagree
  spec: &from-both {valuesFrom: [{kind: ConfigMap, name: env}]}
  objects: &both |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: env, namespace: dev}, data: {host: dev, port: "81"}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: env, namespace: prod}, data: {host: prod, port: "81", path: p}}
  url: "http://{{ values.host }}"
  findings: {ambiguous-object: "disagree on `host`"}
- {name: values on which two namespaces agree, spec: *from-both, objects: *both, url: "http://h:{{ values.port }}/{{ values.path }}", uri: "http://h:81/p"}
- name: a later entry settles what two namespaces disagree on
  spec: {valuesFrom: [{kind: ConfigMap, name: env}, {kind: ConfigMap, name: env, namespace: dev}]}
  objects: *both
  url: "http://{{ values.host }}"
  uri: http://dev
- name: a sibling in the wrong group
  rule: {siblings: {c: {apiVersion: example.com/v1, kind: ConfigMap, name: env, namespace: dev}}}
  objects: *both
  url: "http://{{ c.data.host }}"
  findings: {sibling-not-found: "`apiVersion` is `v1`"}
