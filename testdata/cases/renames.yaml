# Links that are not Destinations, under kustomize's transformer. Each object has the history that kustomize gives it.
- name: a trigger follows its broker
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: t, namespace: test}, spec: {broker: hub, subscriber: {uri: "https://a.example"}}}
    ---
    {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: u, namespace: test}, spec: {brokerRef: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: hub}, subscriber: {uri: "https://a.example"}}}
    ---
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: x-hub, namespace: test, annotations: {internal.config.kubernetes.io/previousNames: hub, internal.config.kubernetes.io/previousNamespaces: default}}}
  want: {/0/spec/broker: x-hub, /1/spec/brokerRef: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: x-hub}}
- name: a channel follows its name and never gains a namespace
  objects: |
    {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: s, namespace: test}, spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: in}, subscriber: {uri: "https://a.example"}}}
    ---
    {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: r, namespace: test}, spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: out}, subscriber: {uri: "https://a.example"}}}
    ---
    {apiVersion: messaging.knative.dev/v1, kind: Channel, metadata: {name: x-in, namespace: test, annotations: {internal.config.kubernetes.io/previousNames: in, internal.config.kubernetes.io/previousNamespaces: test}}}
    ---
    {apiVersion: messaging.knative.dev/v1, kind: Channel, metadata: {name: gone, namespace: away, annotations: {internal.config.kubernetes.io/previousNames: out, internal.config.kubernetes.io/previousNamespaces: test}}}
  spec: {ignore: [{code: near-miss}]}
  want: {/0/spec/channel/name: x-in, /1/spec/channel: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: out}}
- name: a config follows its name and its namespace
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: hub, namespace: test}, spec: {config: {apiVersion: v1, kind: ConfigMap, name: kafka, namespace: base}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: kafka-2, namespace: test, annotations: {internal.config.kubernetes.io/previousNames: kafka, internal.config.kubernetes.io/previousNamespaces: base}}}
  want: {/0/spec/config: {apiVersion: v1, kind: ConfigMap, name: kafka-2, namespace: test}}
- name: a subject that selects by labels moves with its binding
  objects: |
    apiVersion: sources.knative.dev/v1
    kind: SinkBinding
    metadata: {name: b, namespace: test, annotations: {internal.config.kubernetes.io/previousNames: b, internal.config.kubernetes.io/previousNamespaces: base}}
    spec: {sink: {uri: "https://a.example"}, subject: {apiVersion: batch/v1, kind: Job, namespace: base, selector: {matchLabels: {app: a}}}}
  want: {/0/spec/subject/namespace: test}
- name: an external broker follows no rename
  spec: {rules: [{match: {kind: Broker, name: hub}, action: keep, external: true}]}
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: t, namespace: test}, spec: {broker: hub, subscriber: {uri: "https://a.example"}}}
    ---
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: x-hub, namespace: test, annotations: {internal.config.kubernetes.io/previousNames: hub, internal.config.kubernetes.io/previousNamespaces: test}}}
- name: a broker that became two is ambiguous
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: t, namespace: test}, spec: {broker: hub, subscriber: {uri: "https://a.example"}}}
    ---
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: x-hub, namespace: test, annotations: {internal.config.kubernetes.io/previousNames: hub, internal.config.kubernetes.io/previousNamespaces: test}}}
    ---
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: y-hub, namespace: test, annotations: {internal.config.kubernetes.io/previousNames: hub, internal.config.kubernetes.io/previousNamespaces: test}}}
  findings: {ambiguous-object: y-hub}
- name: depends-on follows each of its entries
  objects: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: test, annotations: {config.kubernetes.io/depends-on: "/Namespace/base, /namespaces/base/Secret/key"}}}
    ---
    {apiVersion: v1, kind: Secret, metadata: {name: x-key, namespace: test, annotations: {internal.config.kubernetes.io/previousNames: key, internal.config.kubernetes.io/previousNamespaces: base}}}
    ---
    {apiVersion: v1, kind: Namespace, metadata: {name: test, annotations: {internal.config.kubernetes.io/previousNames: base, internal.config.kubernetes.io/previousNamespaces: _non_namespaceable_}}}
  want: {/0/metadata/annotations/config.kubernetes.io~1depends-on: "/Namespace/test, /namespaces/test/Secret/x-key"}
- name: a backing channel and a Route follow their makers
  objects: |
    {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: s, namespace: test}, spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: InMemoryChannel, name: in}, subscriber: {ref: {apiVersion: serving.knative.dev/v1, kind: Route, name: app}}}}
    ---
    {apiVersion: messaging.knative.dev/v1, kind: Channel, metadata: {name: x-in, namespace: test, annotations: {internal.config.kubernetes.io/previousNames: in, internal.config.kubernetes.io/previousNamespaces: test}}}
    ---
    {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: x-app, namespace: test, annotations: {internal.config.kubernetes.io/previousNames: app, internal.config.kubernetes.io/previousNamespaces: test}}}
  want: {/0/spec/channel/name: x-in, /0/spec/subscriber/ref/name: x-app}
- name: the URL of a Route has the new name of its maker
  spec: {unmapped: address}
  sink: {ref: {apiVersion: serving.knative.dev/v1, kind: Route, name: app}}
  objects: "{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: x-app, namespace: demo, annotations: {internal.config.kubernetes.io/previousNames: app, internal.config.kubernetes.io/previousNamespaces: demo}}}"
  uri: http://x-app.demo.svc.cluster.local
- name: the Service of a renamed EventListener is not followed
  sink: {ref: {apiVersion: v1, kind: Service, name: el-gate}}
  objects: "{apiVersion: triggers.tekton.dev/v1beta1, kind: EventListener, metadata: {name: x-gate, namespace: demo, annotations: {internal.config.kubernetes.io/previousNames: gate, internal.config.kubernetes.io/previousNamespaces: demo}}}"
  findings: {stale-name: el-x-gate}
- name: a config whose name awaits a hash
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: hub, namespace: test}, spec: {config: {apiVersion: v1, kind: ConfigMap, name: kafka}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: kafka, namespace: test, annotations: {internal.config.kubernetes.io/needsHashSuffix: enabled}}}
  findings: {hash-not-followed: disableNameSuffixHash}
- name: a link that follows a local-config copy gets a warning
  objects: &renamed-copy |
    {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: t, namespace: test}, spec: {broker: hub, subscriber: {uri: "https://a.example"}}}
    ---
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: x-hub, namespace: test, annotations: {config.kubernetes.io/local-config: "true", internal.config.kubernetes.io/previousNames: hub, internal.config.kubernetes.io/previousNamespaces: test}}}
  want: {/0/spec/broker: x-hub}
  findings: {renamed-stand-in: "named Broker test/hub"}
- name: an external link does not follow a local-config copy
  spec: {rules: [{match: {kind: Broker, name: hub}, action: keep, external: true}]}
  objects: *renamed-copy
- name: an external ref reads the port of a moved local-config copy
  spec: {rules: [{match: {kind: Service}, action: address, external: true}]}
  sink: {ref: {apiVersion: v1, kind: Service, name: audit, namespace: infra}}
  objects: &moved-copy |
    {apiVersion: v1, kind: Service, metadata: {name: audit, namespace: demo, annotations: {config.kubernetes.io/local-config: "true", internal.config.kubernetes.io/previousNames: audit, internal.config.kubernetes.io/previousNamespaces: infra}}, spec: {ports: [{port: 8080}]}}
  uri: http://audit.infra.svc.cluster.local:8080
- name: a sibling that is a moved local-config copy
  rule: {siblings: {s: {kind: Service, name: audit, namespace: infra}}}
  url: "{{ s | address }}"
  objects: *moved-copy
  findings: {renamed-stand-in: made from Service demo/audit}
- name: only the port of a moved local-config copy is no doubt
  rule: {siblings: {s: {kind: Service, name: audit, namespace: infra}}}
  url: "http://audit.infra:{{ s.spec.ports[0].port }}"
  objects: *moved-copy
  uri: http://audit.infra:8080
- name: the Service of a workload is a renamed local-config copy
  spec: {unmapped: auto}
  sink: {ref: {apiVersion: apps/v1, kind: Deployment, name: app}}
  objects: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app, namespace: demo}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: x-web, namespace: demo, annotations: {config.kubernetes.io/local-config: "true", internal.config.kubernetes.io/previousNames: web, internal.config.kubernetes.io/previousNamespaces: demo}}, spec: {selector: {app: a}}}
  findings: {renamed-stand-in: made from Service demo/x-web}
- name: a written URL to what a renamed local-config copy stands for is right
  objects: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: demo}, data: {a: "http://web.demo.svc", b: "http://broker-ingress.knative-eventing.svc/demo/hub"}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: x-web, namespace: demo, annotations: {config.kubernetes.io/local-config: "true", internal.config.kubernetes.io/previousNames: web, internal.config.kubernetes.io/previousNamespaces: demo}}}
    ---
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: x-hub, namespace: demo, annotations: {config.kubernetes.io/local-config: "true", internal.config.kubernetes.io/previousNames: hub, internal.config.kubernetes.io/previousNamespaces: demo}}}
