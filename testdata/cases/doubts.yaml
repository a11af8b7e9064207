# Tokens
- name: a ResourceGroup shows that kpt applies the input
  spec: &unset {onDeferred: null}
  url: &by-id "http://h/{{ object.status.id }}"
  objects: "{apiVersion: kpt.dev/v1alpha1, kind: ResourceGroup, metadata: {name: inventory}}"
  uri: http://h/${sink0}
  reads: [nightly $.status.id]
- name: another group's ResourceGroup does not
  spec: *unset
  url: *by-id
  objects: "{apiVersion: resources.azure.com/v1api20200601, kind: ResourceGroup, metadata: {name: west}}"
  findings: {token-needs-kpt: onDeferred}
- name: an observed value needs no kpt
  spec: *unset
  url: *by-id
  observed: "{apiVersion: example.com/v1, kind: Task, metadata: {name: nightly, namespace: demo}, status: {id: seven}}"
  uri: http://h/seven
- name: a deferred audience needs kpt
  spec: *unset
  url: http://h
  rule: {audience: "{{ object.status.id }}"}
  findings: {token-needs-kpt: $.status.id}
- name: a comment needs kpt
  spec: *unset
  objects: |
    {apiVersion: v1, kind: Service, metadata: {name: db, namespace: demo}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: c, namespace: demo}
    data:
      url: unset # apply-time-mutation: db://${/Service/db:$.spec.clusterIP}
  findings: {token-needs-kpt: the comment needs}
- name: a waiting ref says how to commit it
  spec: {onDeferred: keep}
  url: *by-id
  findings: {deferred-kept: check --fail-on error}

# Absent targets
- name: no ignore gets a doubtful URL written
  spec: {unmapped: address, ignore: [{code: target-not-found}, {code: target-absent}]}
  sink: &to-web {ref: {apiVersion: v1, kind: Service, name: web}}
  findings: {target-not-found: "external: true", unused-ignore: cannot be silenced}
- name: Serving makes a core Service of its own name
  spec: &address {unmapped: address}
  sink: *to-web
  objects: "{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web, namespace: demo}}"
  uri: http://web.demo.svc.cluster.local
- name: a Channel makes one of the cluster's default kind
  spec: {unmapped: address, knative: {channelKind: KafkaChannel}}
  sink: &to-kafka-channel {ref: {apiVersion: messaging.knative.dev/v1beta1, kind: KafkaChannel, name: lane}}
  objects: &channel "{apiVersion: messaging.knative.dev/v1, kind: Channel, metadata: {name: lane, namespace: demo}}"
  uri: http://lane-kn-channel.demo.svc.cluster.local
- name: and none of another kind
  spec: {unmapped: address, knative: {channelKind: InMemoryChannel}}
  sink: *to-kafka-channel
  objects: *channel
  findings: {target-not-found: KafkaChannel demo/lane}
- name: Knative's format with a misspelt target
  spec: {knative: {importMapping: true}}
  sink: {ref: {apiVersion: example.com/v1, kind: Task, name: nigthly}}
  objects: |
    {apiVersion: example.com/v1, kind: Task, metadata: {name: nightly, namespace: demo}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-kreference-mapping}, data: {Task.v1.example.com: 'http://h/{{ .Name }}'}}
  uri: http://h/nigthly
  findings: {near-miss: "name: nightly"}

# Joins
- name: a join that drops a Broker's path
  spec: &kafka {unmapped: address, knative: {brokerClass: Kafka}, ignore: [{code: join-drops-address}]}
  sink: {ref: &broker-ref {apiVersion: eventing.knative.dev/v1, kind: Broker, name: hub}, uri: /x}
  objects: &broker "{apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: hub, namespace: demo}}"
  findings: {join-drops-address: remove the `uri`, unused-ignore: cannot be silenced}
- name: a join that repeats it
  spec: *kafka
  sink: {ref: *broker-ref, uri: "/demo/hub?from=ping"}
  objects: *broker
  uri: http://kafka-broker-ingress.knative-eventing.svc.cluster.local/demo/hub?from=ping

# Audiences and credentials
- name: a URL that starts with an address gets its audience
  spec: {knative: &oidc {brokerClass: Kafka, oidc: true}, rules: [{match: {kind: Broker}, url: "{{ object | address }}?a=b"}]}
  sink: &to-broker {ref: *broker-ref}
  objects: *broker
  want: {/0/spec/sink/audience: eventing.knative.dev/broker/demo/hub}
- name: a URL that only mentions it does not
  spec: {knative: *oidc, rules: [{match: {kind: Broker}, url: "http://proxy?to={{ object | address }}"}]}
  sink: *to-broker
  objects: *broker
  want: {/0/spec/sink/audience: null, /0/spec/sink/ref: null}
- name: the audience of an observed Channel is not guessed
  spec: {unmapped: address, knative: {oidc: true}}
  sink: {ref: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: lane}}
  objects: *channel
  observed: "{apiVersion: messaging.knative.dev/v1, kind: Channel, metadata: {name: lane, namespace: demo}, status: {address: {url: 'http://a'}}}"
  findings: {shipped-default: knative.channelKind}
- name: a program may sign its own requests
  spec:
    fields:
    - match: {kind: ConfigMap, name: c}
      path: $.data.url
      ref: &lambda-ref {apiVersion: lambda.services.k8s.aws/v1alpha1, kind: FunctionURLConfig, name: fn}
  objects: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: demo}, data: {url: unset}}
    ---
    {apiVersion: lambda.services.k8s.aws/v1alpha1, kind: FunctionURLConfig, metadata: {name: fn, namespace: demo}, spec: {authType: AWS_IAM}}
  observed: &live-lambda "{apiVersion: lambda.services.k8s.aws/v1alpha1, kind: FunctionURLConfig, metadata: {name: fn, namespace: demo}, status: {functionURL: 'https://fn.example/'}}"
  want: {/0/data/url: "https://fn.example/"}
- name: the slash that ends a deferred address is not doubled
  spec: &lambda-path {rules: [{match: {kind: FunctionURLConfig}, url: "{{ object | address }}/run"}]}
  sink: &to-lambda {ref: *lambda-ref}
  objects: &lambda "{apiVersion: lambda.services.k8s.aws/v1alpha1, kind: FunctionURLConfig, metadata: {name: fn, namespace: demo}}"
  uri: ${sink0}run
  reads: [fn $.status.functionURL]
- name: nor that of a known one
  spec: *lambda-path
  sink: *to-lambda
  objects: *lambda
  observed: *live-lambda
  uri: https://fn.example/run

# Stand-ins
- name: no URL follows a renamed local-config copy
  spec: {unmapped: address, ignore: [{code: renamed-stand-in}]}
  sink: *to-web
  objects: &renamed-copy |
    {apiVersion: v1, kind: Service, metadata: {name: x-web, namespace: demo, annotations: {config.kubernetes.io/local-config: "true", internal.config.kubernetes.io/previousNames: web, internal.config.kubernetes.io/previousNamespaces: demo}}}
  findings: {renamed-stand-in: "external: true", unused-ignore: cannot be silenced}
- name: an external ref may say that the real object has the new name
  spec: {rules: [{match: {kind: Service}, action: address, external: true}]}
  sink: {ref: {apiVersion: v1, kind: Service, name: x-web}}
  objects: *renamed-copy
  uri: http://x-web.demo.svc.cluster.local

# Warnings that need evidence
- {name: an unknown kind may have an address, spec: {strict: true}, sink: &to-task {ref: {apiVersion: example.com/v1, kind: Task, name: t}}, findings: {unchecked-kind: Task}}
- name: but not if others of its kind need a rule
  spec: {rules: [{match: {kind: Task, name: other}, url: "http://h"}]}
  sink: *to-task
  findings: {unknown-addressable: Task}
- {name: nor if it is Knative's, sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Trigger, name: t}}, findings: {unknown-addressable: Trigger}}
- {name: a wrong group is one mistake, sink: {ref: {apiVersion: v1, kind: Broker, name: hub}}, objects: *broker, findings: {near-miss: eventing.knative.dev}}
- name: a local-config copy need not be complete
  objects: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: applied}}
    ---
    {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: t, annotations: {config.kubernetes.io/local-config: 'true'}}, spec: {}}
