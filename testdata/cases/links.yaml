# Links that are missing or dropped, and those of kinds beyond Triggers and sources.

# Keys that the cluster drops
- name: a misspelt spec
  objects: |
    {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: a}, specs: {sink: {uri: "https://a.test"}}}
  findings: {unknown-key: "did you mean `spec`?"}
- name: a policy's rules outside its spec
  objects: |
    {apiVersion: eventing.knative.dev/v1alpha1, kind: EventPolicy, metadata: {name: a}, to: [{ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: b}}]}
  findings: {unknown-key: "has no `to`"}
- name: a delivery on a whole flow
  objects: |
    {apiVersion: flows.knative.dev/v1, kind: Parallel, metadata: {name: a}, spec: {branches: [{subscriber: {uri: "https://a.test"}}], delivery: {retry: 3}}}
  findings: {unknown-key: "a Parallel has no `spec.delivery`"}
- name: a dead-letter sink outside its delivery
  objects: |
    {apiVersion: flows.knative.dev/v1, kind: Sequence, metadata: {name: a}, spec: {steps: [{uri: "https://a.test", deadLetterSink: {uri: "https://b.test"}}]}}
  findings: {unknown-key: "`spec.steps[0].deadLetterSink`"}
- name: anchors, attributes and a channel's template are no dropped links
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: a}, x-to: &to {uri: "https://a.test"}, spec: {broker: b, subscriber: *to, filter: {attributes: {uri: "https://b.test"}}}}
    ---
    {apiVersion: messaging.knative.dev/v1, kind: Channel, metadata: {name: a}, spec: {channelTemplate: {spec: {server: {uri: "https://a.test"}}}}}
- name: a branch with no subscriber
  objects: |
    {apiVersion: flows.knative.dev/v1, kind: Parallel, metadata: {name: a}, spec: {branches: [{subscriber: {uri: "https://a.test"}}, {filter: {uri: "https://b.test"}}]}}
  findings: {missing-destination: "`spec.branches[1].subscriber`"}

# A CRD says what a `sink` is
- name: a flat sink is a link
  objects: |
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: feeds.a.test}, spec: {group: a.test, names: {kind: Feed}, versions: [{name: v1, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {sink: {type: object, properties: {apiVersion: {}, kind: {}, name: {}}}}}}}}}, {name: v2, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {sink: {type: object, properties: {ref: {}, uri: {}}}}}}}}}]}}
    ---
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: billing, namespace: shop}}
    ---
    {apiVersion: a.test/v1, kind: Feed, metadata: {name: f, namespace: shop}, spec: {sink: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: biling}}}
  findings: {near-miss: "name: billing"}
- name: another version may refuse a flat sink
  objects: |
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: feeds.a.test}, spec: {group: a.test, names: {kind: Feed}, versions: [{name: v1, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {sink: {type: object, properties: {apiVersion: {}, kind: {}, name: {}}}}}}}}}, {name: v2, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {sink: {type: object, properties: {ref: {}, uri: {}}}}}}}}}]}}
    ---
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: billing, namespace: shop}}
    ---
    {apiVersion: a.test/v2, kind: Feed, metadata: {name: f, namespace: shop}, spec: {sink: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: billing}}}
  findings: {invalid-destination: "under a `ref:` key"}
- name: a flat schema drops a ref
  objects: |
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: feeds.a.test}, spec: {group: a.test, names: {kind: Feed}, versions: [{name: v1, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {sink: {type: object, properties: {apiVersion: {}, kind: {}, name: {}}}}}}}}}]}}
    ---
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: billing, namespace: shop}}
    ---
    {apiVersion: a.test/v1, kind: Feed, metadata: {name: f, namespace: shop}, spec: {sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: billing}}}}
  findings: {invalid-destination: "with no `ref:` above them"}
- name: a flat schema has no room for a uri
  spec: {unmapped: address, knative: {brokerClass: Kafka}}
  objects: |
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: feeds.a.test}, spec: {group: a.test, names: {kind: Feed}, versions: [{name: v1, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {sink: {type: object, properties: {apiVersion: {}, kind: {}, name: {}}}}}}}}}]}}
    ---
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: billing, namespace: shop}}
    ---
    {apiVersion: a.test/v1, kind: Feed, metadata: {name: f, namespace: shop}, spec: {sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: billing}}}}
  findings: {no-room: "`uri`"}
- name: a sink that is no Destination
  spec: {unmapped: error}
  objects: |
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: feeds.a.test}, spec: {group: a.test, names: {kind: Feed}, versions: [{name: v1, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {sink: {type: object, properties: {uri: {}, ref: {type: string}}}}}}}}}]}}
    ---
    {apiVersion: a.test/v1, kind: Feed, metadata: {name: f, namespace: shop}, spec: {sink: {uri: repo, ref: main}}}

# EventPolicy and RequestReply
- name: a policy protects a misspelt Broker
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: billing, namespace: shop}}
    ---
    {apiVersion: eventing.knative.dev/v1alpha1, kind: EventPolicy, metadata: {name: guard, namespace: shop}, spec: {to: [{ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: biling}}]}}
  findings: {near-miss: "name: billing"}
- name: a policy reads its targets in any letter case
  objects: |
    {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
    ---
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: billing, namespace: shop}}
    ---
    {apiVersion: eventing.knative.dev/v1alpha1, kind: EventPolicy, metadata: {name: guard, namespace: shop}, spec: {to: [{ref: {apiVersion: eventing.knative.dev/v1, kind: BROKER, name: Billing}}]}}
- name: a policy selects nothing
  objects: |
    {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
    ---
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: billing, namespace: shop}}
    ---
    {apiVersion: eventing.knative.dev/v1alpha1, kind: EventPolicy, metadata: {name: guard, namespace: shop}, spec: {to: [{selector: {apiVersion: eventing.knative.dev/v1, kind: Broker, matchLabels: {a: b}}}]}}
  findings: {target-missing: "a=b"}
- name: a policy names a sender of another namespace
  objects: |
    {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: nightly, namespace: shop}, spec: {sink: {uri: "https://a.test"}}}
    ---
    {apiVersion: eventing.knative.dev/v1alpha1, kind: EventPolicy, metadata: {name: guard, namespace: audit}, spec: {from: [{ref: {apiVersion: sources.knative.dev/v1, kind: PingSource, name: nightly}}]}}
  findings: {near-miss: "namespace: shop"}
- name: a workload is no sender
  objects: |
    {apiVersion: eventing.knative.dev/v1alpha1, kind: EventPolicy, metadata: {name: guard, namespace: shop}, spec: {from: [{ref: {apiVersion: apps/v1, kind: Deployment, name: a}}]}}
  findings: {unusable-link: "status.auth"}
- name: a sender has a ref or a sub
  objects: |
    {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: nightly, namespace: shop}, spec: {sink: {uri: "https://a.test"}}}
    ---
    {apiVersion: eventing.knative.dev/v1alpha1, kind: EventPolicy, metadata: {name: guard, namespace: shop}, spec: {from: [{ref: {apiVersion: sources.knative.dev/v1, kind: PingSource, name: nightly}, sub: a}]}}
  findings: {invalid-destination: "exactly one of `ref` and `sub`"}
- name: a wildcard ends a sub
  objects: |
    {apiVersion: eventing.knative.dev/v1alpha1, kind: EventPolicy, metadata: {name: guard, namespace: shop}, spec: {from: [{sub: "system:serviceaccount:*:a"}]}}
  findings: {invalid-destination: "not at its end"}
- name: a policy has no say in another namespace
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: billing, namespace: shop}}
    ---
    {apiVersion: eventing.knative.dev/v1alpha1, kind: EventPolicy, metadata: {name: guard, namespace: shop}, spec: {to: [{ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: billing, namespace: audit}}]}}
  findings: {unknown-key: "drops `namespace`"}
- name: a policy's filters are a Trigger's
  objects: |
    {apiVersion: eventing.knative.dev/v1alpha1, kind: EventPolicy, metadata: {name: guard, namespace: shop}, spec: {filters: [{exact: {a-b: c}}]}}
  findings: {invalid-attribute: "a-b"}
- name: a policy needs OIDC
  objects: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-features, namespace: knative-eventing}, data: {authentication-oidc: disabled}}
    ---
    {apiVersion: eventing.knative.dev/v1alpha1, kind: EventPolicy, metadata: {name: guard, namespace: shop}, spec: {}}
  findings: {invalid-destination: "authentication-oidc"}
- name: a RequestReply takes no namespace
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: billing, namespace: shop}}
    ---
    {apiVersion: eventing.knative.dev/v1alpha1, kind: RequestReply, metadata: {name: r, namespace: shop}, spec: {brokerRef: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: billing, namespace: shop}}}
  findings: {invalid-destination: "any `namespace`"}
- name: a RequestReply takes only a Broker
  objects: |
    {apiVersion: eventing.knative.dev/v1alpha1, kind: RequestReply, metadata: {name: r, namespace: shop}, spec: {brokerRef: {apiVersion: flows.knative.dev/v1, kind: Sequence, name: s}}}
  findings: {invalid-destination: "name a Broker"}

# A Trigger's dependency
- name: a dependency is JSON
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: t, namespace: shop, annotations: {knative.dev/dependency: 'PingSource/nightly'}}, spec: {broker: billing, subscriber: {uri: "https://a.test"}}}
  findings: {invalid-destination: "not a JSON object"}
- name: a dependency stays in its namespace
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: t, namespace: shop, annotations: {knative.dev/dependency: '{"apiVersion":"sources.knative.dev/v1","kind":"PingSource","name":"a","namespace":"audit"}'}}, spec: {broker: billing, subscriber: {uri: "https://a.test"}}}
  findings: {invalid-destination: "`audit`"}
- name: a misspelt dependency
  objects: |
    {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: nightly, namespace: shop}, spec: {sink: {uri: "https://a.test"}}}
    ---
    {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: t, namespace: shop, annotations: {knative.dev/dependency: '{"apiversion":"sources.knative.dev/v1","Kind":"PingSource","name":"nigthly"}'}}, spec: {broker: billing, subscriber: {uri: "https://a.test"}}}
  findings: {near-miss: "name: nightly"}
- name: a dependency follows a rename, and keeps its layout
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: qa-t, namespace: shop, annotations: {internal.config.kubernetes.io/previousKinds: Trigger, internal.config.kubernetes.io/previousNames: t, internal.config.kubernetes.io/previousNamespaces: shop, knative.dev/dependency: '{ "note":"a", "name":"a","apiVersion":"sources.knative.dev/v1", "kind":"PingSource" }'}}, spec: {broker: billing, subscriber: {uri: "https://a.test"}}}
    ---
    {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: qa-a, namespace: shop, annotations: {internal.config.kubernetes.io/previousKinds: PingSource, internal.config.kubernetes.io/previousNames: a, internal.config.kubernetes.io/previousNamespaces: shop}}, spec: {sink: {uri: "https://a.test"}}}
  want: {/0/metadata/annotations/knative.dev~1dependency: '{ "note":"a", "name":"qa-a","apiVersion":"sources.knative.dev/v1", "kind":"PingSource" }'}

# Camel K and SonataFlow
- name: a Kamelet may be absent
  objects: |
    {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
    ---
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: billing, namespace: shop}}
    ---
    {apiVersion: camel.apache.org/v1, kind: Pipe, metadata: {name: p, namespace: shop}, spec: {source: {ref: {apiVersion: camel.apache.org/v1, kind: Kamelet, name: timer-source}}, sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: billing}}}}
- name: a Pipe's error handler
  objects: |
    {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
    ---
    {apiVersion: camel.apache.org/v1, kind: Pipe, metadata: {name: p, namespace: shop}, spec: {errorHandler: {sink: {endpoint: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: billing}}}}}}
  findings: {target-missing: "shop/billing"}
- name: a property replaces a Broker's name
  objects: |
    {apiVersion: camel.apache.org/v1, kind: Pipe, metadata: {name: qa-p, namespace: shop, annotations: {internal.config.kubernetes.io/previousKinds: Pipe, internal.config.kubernetes.io/previousNames: p, internal.config.kubernetes.io/previousNamespaces: shop}}, spec: {sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: unused}, properties: {name: billing}}}}
    ---
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: qa-billing, namespace: shop, annotations: {internal.config.kubernetes.io/previousKinds: Broker, internal.config.kubernetes.io/previousNames: billing, internal.config.kubernetes.io/previousNamespaces: shop}}}
  want: {/0/spec/sink/properties/name: qa-billing, /0/spec/sink/ref/name: unused}
- name: a Pipe stays in its namespace
  objects: |
    {apiVersion: camel.apache.org/v1, kind: Pipe, metadata: {name: p, namespace: shop}, spec: {sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: billing, namespace: audit}}}}
  findings: {unusable-link: "`audit`"}
- name: an end has a ref or a uri
  objects: |
    {apiVersion: camel.apache.org/v1, kind: Pipe, metadata: {name: p, namespace: shop}, spec: {sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: billing}, uri: "log:a"}}}
  findings: {unusable-link: "fails on both"}
- name: a Pipe's filter nearly matches
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: billing, namespace: shop}}
    ---
    {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: a, namespace: shop}, spec: {sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: billing}}}}
    ---
    {apiVersion: camel.apache.org/v1, kind: Pipe, metadata: {name: p, namespace: shop}, spec: {source: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: billing}, properties: {cloudEventsType: dev.knative.source.ping}}}}
  findings: {filter-never-matches: "dev.knative.sources.ping"}
- name: a SonataFlow takes events only from a Broker
  objects: |
    {apiVersion: sonataflow.org/v1alpha08, kind: SonataFlow, metadata: {name: s, namespace: shop}, spec: {sources: [{eventType: a, ref: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: c}}]}}
  findings: {unusable-link: "name a Broker"}
- name: a platform's job service
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: billing, namespace: shop}}
    ---
    {apiVersion: sonataflow.org/v1alpha08, kind: SonataFlowPlatform, metadata: {name: s, namespace: shop}, spec: {services: {jobService: {sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: biling}}}}}}
  findings: {near-miss: "name: billing"}

# Mistakes that only the graph shows
- name: a holder lost its namespace
  spec: {}
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: billing, namespace: shop}}
    ---
    {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: a}, spec: {sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: billing}}}}
  findings: {lost-namespace: "`namespace: shop`"}
- name: a ref that names its namespace needs none on its holder
  spec: {}
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: billing, namespace: shop}}
    ---
    {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: a}, spec: {sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: billing, namespace: shop}}}}
- name: a Broker's URL has the wrong namespace
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: billing, namespace: shop}}
    ---
    {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: p, namespace: shop}, spec: {sink: {uri: "http://broker-ingress.knative-eventing.svc.cluster.local/audit/billing"}}}
  findings: {wrong-address: "/shop/billing"}
- name: any namespace may have a default Broker
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: default, namespace: shop}}
    ---
    {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: p, namespace: shop}, spec: {sink: {uri: "http://broker-ingress.knative-eventing.svc.cluster.local/audit/default"}}}
- name: a selector fits only a workload's pods
  objects: |
    {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a, namespace: shop}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: b, namespace: shop}, spec: {subject: {apiVersion: apps/v1, kind: StatefulSet, selector: {matchLabels: {app: a}}}, sink: {uri: "https://a.test"}}}
  findings: {near-miss: "`metadata.labels`"}
- name: a Job with no labels has its pods'
  objects: |
    {apiVersion: batch/v1, kind: Job, metadata: {name: a, namespace: shop}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: b, namespace: shop}, spec: {subject: {apiVersion: batch/v1, kind: Job, selector: {matchLabels: {app: a}}}, sink: {uri: "https://a.test"}}}
- name: a Job with labels lacks its pods'
  objects: |
    {apiVersion: batch/v1, kind: CronJob, metadata: {name: a, namespace: shop}, spec: {jobTemplate: {metadata: {labels: {b: c}}, spec: {template: {metadata: {labels: {app: a}}}}}}}
    ---
    {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: b, namespace: shop}, spec: {subject: {apiVersion: batch/v1, kind: Job, selector: {matchLabels: {app: a}}}, sink: {uri: "https://a.test"}}}
  findings: {near-miss: "spec.jobTemplate.metadata.labels"}
- name: a Subscription's subscriber never replies
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: billing, namespace: shop}}
    ---
    {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: s, namespace: shop}, spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: c}, subscriber: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: billing}}, reply: {uri: "https://a.test"}}}
  findings: {no-reply: "Broker shop/billing never replies"}
- name: a branch's filter never replies
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: billing, namespace: shop}}
    ---
    {apiVersion: flows.knative.dev/v1, kind: Parallel, metadata: {name: p, namespace: shop}, spec: {branches: [{filter: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: billing}}, subscriber: {uri: "https://a.test"}}]}}
  findings: {no-reply: "spec.branches[0].filter"}
- name: one branch that replies is enough
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: billing, namespace: shop}}
    ---
    {apiVersion: flows.knative.dev/v1, kind: Parallel, metadata: {name: p, namespace: shop}, spec: {branches: [{subscriber: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: billing}}}, {subscriber: {uri: "https://a.test"}}], reply: {uri: "https://a.test"}}}
