- name: every kind over http
  spec:
    defaultNamespace: n
    knative: {brokerClass: Kafka, channelKind: InMemoryChannel}
    rules: &external
    - {match: {kind: Service}, action: address, external: true}
    - {match: {kind: Route}, action: address, external: true}
    - {match: {kind: DomainMapping}, action: address, external: true}
    - {match: {kind: Broker}, action: address, external: true}
    - {match: {kind: InMemoryChannel}, action: address, external: true}
    - {match: {kind: KafkaChannel}, action: address, external: true}
    - {match: {kind: Parallel}, action: address, external: true}
    - {match: {kind: JobSink}, action: address, external: true}
    - {match: {kind: IntegrationSink}, action: address, external: true}
    - {match: {kind: KafkaSink}, action: address, external: true}
    - {match: {kind: EventTransform}, action: address, external: true}
    - {match: {kind: RequestReply}, action: address, external: true}
  findings: &mute {no-reply: never replies}
  objects: &every-kind |
    apiVersion: flows.knative.dev/v1
    kind: Sequence
    metadata: {name: all}
    spec:
      steps:
      - ref: {apiVersion: v1, kind: Service, name: x}
      - ref: {apiVersion: serving.knative.dev/v1, kind: Route, name: x}
      - ref: {apiVersion: serving.knative.dev/v1beta1, kind: DomainMapping, name: x.org}
      - ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: x}
      - ref: {apiVersion: messaging.knative.dev/v1, kind: InMemoryChannel, name: x}
      - ref: {apiVersion: messaging.knative.dev/v1, kind: KafkaChannel, name: x}
      - ref: {apiVersion: flows.knative.dev/v1, kind: Parallel, name: x}
      - ref: {apiVersion: sinks.knative.dev/v1alpha1, kind: JobSink, name: x}
      - ref: {apiVersion: sinks.knative.dev/v1alpha1, kind: IntegrationSink, name: x}
      - ref: {apiVersion: eventing.knative.dev/v1alpha1, kind: KafkaSink, name: x}
      - ref: {apiVersion: eventing.knative.dev/v1alpha1, kind: EventTransform, name: x}
      - ref: {apiVersion: eventing.knative.dev/v1alpha1, kind: RequestReply, name: x}
  want:
    /0/spec/steps:
    - uri: http://x.n.svc.cluster.local
    - uri: http://x.n.svc.cluster.local
    - uri: http://x.org
    - uri: http://kafka-broker-ingress.knative-eventing.svc.cluster.local/n/x
    - uri: http://x-kn-channel.n.svc.cluster.local
    - uri: http://x-kn-channel.n.svc.cluster.local
    - uri: http://x-kn-parallel-kn-channel.n.svc.cluster.local
    - uri: http://job-sink.knative-eventing.svc.cluster.local/n/x
    - uri: http://x-deployment.n.svc.cluster.local
    - uri: http://kafka-sink-ingress.knative-eventing.svc.cluster.local/n/x
    - uri: http://x-jsonata.n.svc.cluster.local
    - uri: http://request-reply.knative-eventing.svc.cluster.local/n/x
- name: permissive encryption and OIDC
  spec:
    defaultNamespace: n
    clusterDomain: d
    systemNamespace: s
    knative: {brokerClass: KafkaNamespaced, channelKind: KafkaChannel, transportEncryption: permissive, oidc: true}
    rules: *external
  findings: *mute
  objects: *every-kind
  want:
    /0/spec/steps/1: {uri: "http://x.n.svc.d"}
    /0/spec/steps/3: {uri: "http://kafka-broker-ingress.n.svc.d/n/x", audience: eventing.knative.dev/broker/n/x}
    /0/spec/steps/4: {uri: "https://imc-dispatcher.s.svc.d/n/x", audience: messaging.knative.dev/inmemorychannel/n/x}
    /0/spec/steps/6: {uri: "http://x-kn-parallel-kn-channel.n.svc.d", audience: messaging.knative.dev/kafkachannel/n/x-kn-parallel}
    /0/spec/steps/11: {uri: "http://request-reply.s.svc.d/n/x"}
- name: settings from Knative's ConfigMaps
  spec: &address {unmapped: address}
  sink: &to-broker {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: b}}
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: b, namespace: demo}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-features, namespace: knative-serving}, data: {multi-container: enabled}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-features, namespace: knative-eventing}, data: {transport-encryption: Strict}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-br-defaults}, data: {default-br-config: "clusterDefault: {brokerClass: Kafka}"}}
  uri: https://kafka-broker-ingress.knative-eventing.svc.cluster.local/demo/b
- name: the shipped class
  spec: *address
  sink: *to-broker
  objects: &broker "{apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: b, namespace: demo}}"
  findings: {shipped-default: knative.brokerClass}
- {name: the shipped class and no target, spec: {rules: *external}, sink: *to-broker, findings: {unknown-setting: knative.brokerClass}}
- {name: an unknown class defers, spec: {unmapped: address, knative: {brokerClass: Other}}, sink: *to-broker, objects: *broker, uri: "${sink0}", reads: [b $.status.address.url]}
- name: an observed address wins
  spec: *address
  sink: *to-broker
  objects: *broker
  observed: "{apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: b, namespace: demo}, status: {address: {url: 'http://a'}, addresses: [{url: 'https://b', audience: c}]}}"
  want: {/0/spec/sink: {uri: "https://b", audience: c}}
- name: an observed object with no address
  spec: *address
  sink: &to-task {ref: {apiVersion: example.com/v1, kind: Task, name: t}}
  objects: &task "{apiVersion: example.com/v1, kind: Task, metadata: {name: t, namespace: demo}}"
  observed: *task
  uri: ${sink0}
  reads: [t $.status.address.url]
  findings: {unknown-addressable: not known to publish}
- {name: an unpredictable address with no target, spec: *address, sink: *to-task, findings: {target-not-found: predicted}}
- name: a published name that is too long
  spec: {rules: *external}
  sink: {ref: {apiVersion: sinks.knative.dev/v1alpha1, kind: IntegrationSink, name: aaaaaaaaaabbbbbbbbbbccccccccccddddddddddeeeeeeeeeefff}}
  findings: {long-host-name: DNS}
- name: several ports
  spec: *address
  sink: &to-web {ref: {apiVersion: v1, kind: Service, name: web-app}}
  objects: &web "{apiVersion: v1, kind: Service, metadata: {name: web-app, namespace: demo}, spec: {ports: [{name: a, port: 81}, {name: https, port: 82}]}}"
  findings: {ambiguous-port: "81 (a), 82 (https)"}
- name: CACerts make a Service https
  spec: *address
  sink: {ref: {apiVersion: v1, kind: Service, name: web-app}, CACerts: "-----BEGIN CERTIFICATE-----\nMIIBMDCB46ADAgECAhQkQLPUHF7I13tPVCit6k4y9rwekTAFBgMrZXAwDTELMAkG\nA1UEAwwCY2EwIBcNMjYxMjI1MTcwMTI1WhgPMjEyNjEyMDExNzAxMjVaMA0xCzAJ\nBgNVBAMMAmNhMCowBQYDK2VwAyEAFBkSNMbQddQ7gYRMSxARjl23RJTCGggjn7MH\n6MGLwpKjUzBRMB0GA1UdDgQWBBQFsy77WOt2TYNdkuhEB8XpxzvA0TAfBgNVHSME\nGDAWgBQFsy77WOt2TYNdkuhEB8XpxzvA0TAPBgNVHRMBAf8EBTADAQH/MAUGAytl\ncANBAFCgAamLelLedKU3hoiRji5XP8cXA3alBn8KeaWskRgeabENRQ65+WJFCmPf\nbAmwMz3lAKleEUqaTyZG6B1l1gg=\n-----END CERTIFICATE-----\n"}
  objects: *web
  uri: https://web-app.demo.svc.cluster.local:82
- {name: junk CACerts pass beside a lone ref, sink: &junk {ref: {apiVersion: v1, kind: Service, name: x}, CACerts: junk}}
- {name: but not beside a uri, spec: {rules: *external}, sink: *junk, findings: {invalid-destination: PEM}}
- name: no room for an audience
  spec: {rules: [{match: {kind: Task}, url: "http://h", audience: a, external: true}]}
  objects: &rabbit "{apiVersion: sources.knative.dev/v1alpha1, kind: RabbitmqSource, metadata: {name: r}, spec: {sink: {ref: {apiVersion: a.io/v1, kind: Task, name: t}}}}"
  findings: {no-room: audience}
- name: a fixed field passes a strict run
  spec: {strict: true, rules: [{match: {kind: Task}, url: "http://h", external: true}]}
  objects: *rabbit
  want: {/0/spec/sink: {uri: "http://h"}}
  findings: {fixed-field: RabbitmqSource}
- name: a public URL
  spec: {rules: [{match: {kind: Service}, url: "{{ object | external_url }}/hook"}]}
  sink: &to-ksvc {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: web-app}}
  objects: |
    {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web-app, namespace: demo, labels: {team: a}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-domain}, data: {z.org: "", a.org: "selector: {team: a}", b.org: "selector: {team: b}"}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-network}, data: {domain-template: '{{.Name}}-{{index .Labels "team"}}.{{.Domain}}'}}
  uri: http://web-app-a.a.org/hook
- name: older keys of config-network count
  spec: &public {rules: [{match: {kind: Service}, url: "{{ object | external_url }}"}]}
  sink: *to-ksvc
  objects: |
    {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web-app, namespace: demo}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-domain}, data: {z.org: ""}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-network}, data: {domainTemplate: '{{.Namespace}}-{{.Name}}.{{.Domain}}', defaultExternalScheme: https}}
  uri: https://demo-web-app.z.org
- name: but a newer key wins even when it is empty
  spec: *public
  sink: *to-ksvc
  objects: |
    {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web-app, namespace: demo}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-domain}, data: {z.org: ""}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-network}, data: {autoTLS: Enabled, external-domain-tls: ''}}
  uri: http://web-app.demo.z.org
- name: a Route declines its certificate
  spec: *public
  sink: *to-ksvc
  objects: |
    {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web-app, namespace: demo, annotations: {networking.knative.dev/disable-auto-tls: "1"}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-domain}, data: {z.org: ""}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-network}, data: {auto-tls: enabled}}
  uri: http://web-app.demo.z.org
- name: a domain is selected by the label that Serving adds
  spec: *public
  sink: *to-ksvc
  objects: |
    {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web-app, namespace: demo}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-domain}, data: {z.org: "", own.org: "selector: {serving.knative.dev/service: web-app}"}}
  uri: http://web-app.demo.own.org
- name: a private Route follows cluster-local TLS
  spec: *public
  sink: *to-ksvc
  objects: |
    {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web-app, namespace: demo}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-domain}, data: {z.org: ""}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-network}, data: {cluster-local-domain-tls: enabled}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: web-app, namespace: demo, labels: {networking.knative.dev/visibility: any}}}
  uri: https://web-app.demo.svc.cluster.local
- name: a name in the cluster's domain gets no certificate
  spec: *public
  sink: *to-ksvc
  objects: |
    {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web-app, namespace: demo}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-domain}, data: {apps.cluster.local: ""}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-network}, data: {external-domain-tls: enabled}}
  uri: http://web-app.demo.apps.cluster.local
- name: a domain template may test what is absent
  spec: *public
  sink: *to-ksvc
  objects: |
    {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web-app, namespace: demo}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-domain}, data: {z.org: ""}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-network}, data: {domain-template: '{{.Name}}{{with .Annotations.zone}}.{{.}}{{end}}{{if eq .Labels.tier "gold"}}-gold{{end}}.{{.Domain}}'}}
  uri: http://web-app.z.org
- name: but may not print it
  spec: *public
  sink: *to-ksvc
  objects: |
    {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web-app, namespace: demo}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-domain}, data: {z.org: ""}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-network}, data: {domain-template: '{{.Name}}.{{.Labels.tier}}.{{.Domain}}'}}
  findings: {unknown-setting: not a host name}
- name: a DomainMapping has TLS by an older key
  spec: {unmapped: address}
  sink: &to-mapping {ref: {apiVersion: serving.knative.dev/v1beta1, kind: DomainMapping, name: hooks.z.org}}
  objects: |
    {apiVersion: serving.knative.dev/v1beta1, kind: DomainMapping, metadata: {name: hooks.z.org, namespace: demo}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-network}, data: {autoTLS: Enabled}}
  uri: https://hooks.z.org
- name: a DomainMapping has none for the word true
  spec: {unmapped: address}
  sink: *to-mapping
  objects: |
    {apiVersion: serving.knative.dev/v1beta1, kind: DomainMapping, metadata: {name: hooks.z.org, namespace: demo}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-network}, data: {external-domain-tls: 'true'}}
  uri: http://hooks.z.org
- name: a DomainMapping declines its certificate
  spec: {unmapped: address}
  sink: *to-mapping
  objects: |
    {apiVersion: serving.knative.dev/v1beta1, kind: DomainMapping, metadata: {name: hooks.z.org, namespace: demo, annotations: {networking.knative.dev/disable-external-domain-tls: 'True'}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-network}, data: {external-domain-tls: enabled}}
  uri: http://hooks.z.org
- name: the oldest opt-out decides
  spec: {unmapped: address}
  sink: *to-mapping
  objects: |
    {apiVersion: serving.knative.dev/v1beta1, kind: DomainMapping, metadata: {name: hooks.z.org, namespace: demo, annotations: {networking.knative.dev/disable-external-domain-tls: 'true', networking.knative.dev/disableAutoTLS: 'false'}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-network}, data: {external-domain-tls: enabled}}
  uri: https://hooks.z.org
- name: a public URL with no config-domain
  spec: {rules: [{match: {kind: Service}, url: "{{ object | external_url }}"}]}
  sink: *to-ksvc
  objects: "{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web-app, namespace: demo}}"
  findings: {unknown-setting: config-domain}

- {name: a ref with no ref key, sink: {kind: Service, name: x}, findings: {invalid-destination: under a `ref:` key}}
- {name: an absolute uri beside a ref, sink: {ref: {apiVersion: v1, kind: Service, name: x}, uri: "http://h"}, findings: {invalid-destination: absolute}}
- {name: a placeholder is no mistake, sink: {uri: "${SINK_URL}"}}
- {name: a placeholder is not resolved, spec: *address, sink: {ref: {apiVersion: v1, kind: Service, name: <name>}}, findings: {placeholder: placeholder}}
- {name: a copied token, sink: {uri: "http://h/${sink0}"}, findings: {orphaned-token: no mutation fills it}}
- name: a Channel may not point into another namespace
  objects: "{apiVersion: messaging.knative.dev/v1, kind: Channel, metadata: {name: c, namespace: a}, spec: {delivery: {deadLetterSink: {ref: {apiVersion: v1, kind: Service, name: x, namespace: b}}}}}"
  findings: {invalid-destination: another namespace}
- {name: a subscriber inside the filter is one mistake, objects: "{apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: t}, spec: {broker: b, filter: {subscriber: {}}}}", findings: {invalid-filter: indent}}
- name: look-alikes
  spec: {unmapped: error}
  objects: |
    {apiVersion: camel.apache.org/v1, kind: Pipe, metadata: {name: a}, spec: {sink: {ref: {apiVersion: v1, kind: Service, name: x}}}}
    ---
    {apiVersion: eventing.knative.dev/v1alpha1, kind: EventPolicy, metadata: {name: a}, spec: {to: [{ref: {apiVersion: v1, kind: Service, name: x}}]}}
    ---
    {apiVersion: eventing.knative.dev/v1alpha1, kind: EventTransform, metadata: {name: a}, spec: {reply: {jsonata: {expression: x}}}}
    ---
    {apiVersion: logs.example.com/v1, kind: Pipeline, metadata: {name: a}, spec: {sink: {type: s3}}}

- {name: a Deployment has no address, sink: {ref: {apiVersion: apps/v1, kind: Deployment, name: x}}, findings: {not-addressable: Deployment}}
- {name: a Broker in the core group, sink: {ref: {apiVersion: v1, kind: Broker, name: x}}, findings: {unknown-addressable: Broker.eventing.knative.dev}}
- name: a CRD with no address
  sink: *to-task
  objects: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: tasks.example.com}
    spec: {group: example.com, names: {kind: Task}, versions: [{schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object}}}}}]}
  findings: {not-addressable: CRD}
- {name: keep silences an unknown kind, spec: {rules: [{match: {kind: Task}, action: keep}]}, sink: *to-task}
- {name: an absent Broker is elsewhere, sink: *to-broker}
- {name: no port 80, sink: *to-web, objects: *web, findings: {service-port: port 80}}
- {name: the other kind of Service, sink: *to-ksvc, objects: *web, findings: {near-miss: "apiVersion: v1"}}
- {name: a typo, sink: {ref: {apiVersion: v1, kind: Service, name: web-ap}}, objects: *web, findings: {near-miss: "name: web-app"}}
- {name: another namespace, sink: {ref: {apiVersion: v1, kind: Service, name: web-app, namespace: x}}, objects: *web, findings: {near-miss: "namespace: demo"}}
- {name: a numbered name is no typo, sink: {ref: {apiVersion: v1, kind: Service, name: web-app2}}, objects: *web}
- {name: an external target has no near miss, spec: {rules: [{match: {kind: Service}, action: keep, external: true}]}, sink: {ref: {apiVersion: v1, kind: Service, name: web-ap}}, objects: *web}
- {name: a group for an apiVersion, sink: {ref: {apiVersion: serving.knative.dev, kind: Service, name: x}}, findings: {invalid-destination: no version}}
- {name: a group with a slash, url: "http://h", rule: {external: true}, sink: {ref: {apiVersion: example//com/v1, kind: Task, name: x}}, findings: {invalid-destination: "`example//com` has a `/`"}}
- {name: a uri that is a map, url: "http://h", sink: {ref: &nightly {apiVersion: example.com/v1, kind: Task, name: nightly}, uri: {path: /x}}, findings: {invalid-destination: not a string}}
- {name: a join that leaves no host, url: "http://h", sink: {ref: *nightly, uri: ///x}, findings: {invalid-url: no host}}
- {name: a dollar in a path is no placeholder, url: "http://h", sink: {ref: *nightly, uri: /odata/$batch}, uri: "http://h/odata/$batch"}
- name: only an empty reply is absent
  objects: "{apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: s}, spec: {reply: {}, delivery: {deadLetterSink: {}}}}"
  findings: {invalid-destination: deadLetterSink, missing-destination: spec.channel}
- name: twins give no address, external or not
  spec: {rules: [{match: {kind: Broker}, action: address, external: true}]}
  sink: *to-broker
  objects: "{apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: b, namespace: demo}}\n---\n{apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: b, namespace: demo}}"
  findings: {ambiguous-object: 2 objects}
- name: two faults in one Destination are both reported
  sink: {ref: {apiVersion: apps/v1, kind: Deployment, name: web}, uri: "http://web.example"}
  findings: {not-addressable: Deployment demo/web, invalid-destination: is absolute}
