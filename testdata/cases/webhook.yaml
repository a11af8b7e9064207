# What a holder's CRD and Knative's webhook accept of a Destination. A case with no findings is accepted.

- name: a dropped address
  sink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, address: https}}
  findings: {unknown-key: 'drops `ref.address`'}

- name: a declared address
  objects: |
    {apiVersion: sources.knative.dev/v1, kind: KafkaSource, metadata: {name: mail, namespace: demo},
     spec: {sink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, address: https}}}}

- name: an address where the CRD is unknown
  objects: |
    {apiVersion: example.com/v1, kind: Feed, metadata: {name: mail, namespace: demo},
     spec: {sink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, address: https}}}}

- name: an address that a CRD of the input drops
  objects: |
    {apiVersion: example.com/v1, kind: Feed, metadata: {name: mail, namespace: demo},
     spec: {sink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, address: https}}}}
    ---
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: feeds.example.com},
     spec: {group: example.com, names: {kind: Feed}, scope: Namespaced, versions: [{name: v1, schema: {openAPIV3Schema:
       {properties: {spec: {properties: {sink: {properties: {ref: {properties: {name: {type: string}}}}}}}}}}}]}}
  findings: {unknown-key: 'CRD of Feed drops'}

- name: an address that a CRD of the input declares
  objects: |
    {apiVersion: example.com/v1, kind: Feed, metadata: {name: mail, namespace: demo},
     spec: {sink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, address: https}}}}
    ---
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: feeds.example.com},
     spec: {group: example.com, names: {kind: Feed}, scope: Namespaced, versions: [{name: v1, schema: {openAPIV3Schema:
       {properties: {spec: {properties: {sink: {properties: {ref: {properties: {address: {type: string}}}}}}}}}}}]}}

- name: every unknown key is named
  sink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, port: "80", audience: a}}
  findings: {unknown-key: '`audience` goes beside'}

- name: an unknown key that reaches the webhook
  objects: |
    {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: mail, namespace: demo},
     spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: post},
            subscriber: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, port: "80"}}}}
  findings: {invalid-destination: '`port`'}

- name: an unknown key of a reply is dropped
  objects: |
    {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: mail, namespace: demo},
     spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: post}, subscriber: {uri: "https://example.org"},
            reply: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, port: "80"}}}}
  findings: {unknown-key: '`port`'}

- name: the webhook reads a key in any letter case
  objects: |
    {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: mail, namespace: demo},
     spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: post},
            subscriber: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, Namespace: demo}}}}
  findings: {unknown-key: '`Namespace`'}

- name: a dropped group leaves the ref incomplete
  sink: {ref: {group: serving.knative.dev, kind: Service, name: mailer}}
  objects: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-features, namespace: knative-eventing}, data: {kreference-group: enabled}}
  findings: {invalid-destination: 'no `apiVersion`'}

- name: a dropped group beside an apiVersion
  sink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, group: other.dev}}
  objects: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-features, namespace: knative-eventing}, data: {kreference-group: disabled}}
  findings: {unknown-key: 'drops `ref.group`'}

- name: a group under a flag that we cannot see
  objects: |
    {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: mail, namespace: demo},
     spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: post},
            subscriber: {ref: {group: serving.knative.dev, kind: Service, name: mailer}}}}

- name: a group under a flag that is on
  objects: |
    {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: mail, namespace: demo},
     spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: post},
            subscriber: {ref: {group: serving.knative.dev, kind: Service, name: mailer}}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-features, namespace: knative-eventing}, data: {kreference-group: Enabled}}

- name: a group under a flag that is off
  objects: |
    {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: mail, namespace: demo},
     spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: post},
            subscriber: {ref: {group: serving.knative.dev, kind: Service, name: mailer}, uri: /in}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-features, namespace: knative-eventing}, data: {kreference-group: Disabled}}
  findings: {invalid-destination: 'kreference-group'}

- name: an empty group
  objects: |
    {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: mail, namespace: demo},
     spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: post},
            subscriber: {ref: {group: "", kind: Service, name: mailer}}}}
  findings: {invalid-destination: 'empty `group`'}

- name: a group that no controller resolves
  objects: |
    {apiVersion: eventing.knative.dev/v1alpha1, kind: EventTransform, metadata: {name: mail, namespace: demo},
     spec: {sink: {ref: {group: serving.knative.dev, kind: Service, name: mailer}}}}
  findings: {unknown-key: 'only for a Subscription'}

- name: both keys under a flag that is off
  objects: |
    {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: mail, namespace: demo},
     spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: post},
            subscriber: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, group: serving.knative.dev}}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-features, namespace: knative-eventing}, data: {kreference-group: disabled}}
  findings: {invalid-destination: 'kreference-group'}

- name: both keys beside a uri are not validated
  objects: |
    {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: mail, namespace: demo},
     spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: post},
            subscriber: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, group: serving.knative.dev}, uri: /in}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-features, namespace: knative-eventing}, data: {kreference-group: disabled}}

- name: a group that starts the apiVersion
  objects: |
    {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: mail, namespace: demo},
     spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: post},
            subscriber: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, group: serving}}}}

- name: a group that disagrees
  objects: |
    {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: mail, namespace: demo},
     spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: post},
            subscriber: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, group: other.dev}}}}
  findings: {invalid-destination: 'disagree'}

- name: a group that disagrees in a ref that we resolve
  sink: {ref: {apiVersion: example.com/v1, group: example.org, kind: Task, name: nightly}}
  url: http://tasks
  findings: {invalid-destination: 'disagree'}

- name: a name that is a number
  objects: |
    {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: mail, namespace: demo},
     spec: {sink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: 42}}}}
  findings: {invalid-destination: '`ref.name` is not a string'}

- name: a namespace that is an octal number
  objects: |
    {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: mail, namespace: demo},
     spec: {sink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, namespace: 007}}}}
  findings: {invalid-destination: '`ref.namespace` is not a string'}

- name: a uri that is a boolean
  objects: |
    {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: mail, namespace: demo},
     spec: {sink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer}, uri: true}}}
  findings: {invalid-destination: '`uri` is not a string'}

- name: an audience that is a number
  objects: |
    {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: mail, namespace: demo},
     spec: {sink: {uri: "http://mailer", audience: 1234}}}
  findings: {invalid-destination: '`audience` is not a string'}

- name: text that only looks like something else
  objects: |
    {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: mail, namespace: demo},
     spec: {sink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: "42", namespace: no}, uri: !!str 7}}}

- name: a Channel points into another namespace
  objects: |
    {apiVersion: messaging.knative.dev/v1, kind: Channel, metadata: {name: mail, namespace: demo},
     spec: {delivery: {deadLetterSink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, namespace: post}}}}}
  findings: {invalid-destination: 'another namespace'}

- name: a Channel points into another namespace beside a uri
  objects: |
    {apiVersion: messaging.knative.dev/v1, kind: Channel, metadata: {name: mail, namespace: demo},
     spec: {delivery: {deadLetterSink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, namespace: post}, uri: /lost}}}}

- name: a channel template points into another namespace
  objects: |
    {apiVersion: messaging.knative.dev/v1, kind: Channel, metadata: {name: mail, namespace: demo},
     spec: {channelTemplate: {spec: {delivery: {deadLetterSink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, namespace: post}}}}}}}

- name: a Broker points into another namespace
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: mail, namespace: demo},
     spec: {delivery: {deadLetterSink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, namespace: post}}}}}

- name: a Broker is confined by its namespace
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: mail, namespace: demo},
     spec: {delivery: {deadLetterSink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, namespace: post}}}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-br-defaults, namespace: knative-eventing},
     data: {default-br-config: 'namespaceDefaults: {demo: {disallowDifferentNamespaceConfig: true}}'}}
  findings: {invalid-destination: 'config-br-defaults'}

- name: a Broker is not confined by another namespace
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: mail, namespace: demo},
     spec: {delivery: {deadLetterSink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, namespace: post}}}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-br-defaults, namespace: knative-eventing},
     data: {default-br-config: 'namespaceDefaults: {post: {disallowDifferentNamespaceConfig: true}}'}}

- name: a Broker is confined by the cluster
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: mail, namespace: demo},
     spec: {delivery: {deadLetterSink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer, namespace: post}}}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-br-defaults, namespace: knative-eventing},
     data: {default-br-config: '{clusterDefault: {disallowDifferentNamespaceConfig: true}, namespaceDefaults: {demo: {disallowDifferentNamespaceConfig: false}}}'}}
  findings: {invalid-destination: 'config-br-defaults'}

- name: a certificate with text around it
  sink:
    uri: https://mailer
    CACerts: |
      subject=CN=ca
      -----BEGIN CERTIFICATE-----
      MIIBMDCB46ADAgECAhQkQLPUHF7I13tPVCit6k4y9rwekTAFBgMrZXAwDTELMAkG
      A1UEAwwCY2EwIBcNMjYxMjI1MTcwMTI1WhgPMjEyNjEyMDExNzAxMjVaMA0xCzAJ
      BgNVBAMMAmNhMCowBQYDK2VwAyEAFBkSNMbQddQ7gYRMSxARjl23RJTCGggjn7MH
      6MGLwpKjUzBRMB0GA1UdDgQWBBQFsy77WOt2TYNdkuhEB8XpxzvA0TAfBgNVHSME
      GDAWgBQFsy77WOt2TYNdkuhEB8XpxzvA0TAPBgNVHRMBAf8EBTADAQH/MAUGAytl
      cANBAFCgAamLelLedKU3hoiRji5XP8cXA3alBn8KeaWskRgeabENRQ65+WJFCmPf
      bAmwMz3lAKleEUqaTyZG6B1l1gg=
      -----END CERTIFICATE-----
      the end

- name: a folded certificate
  sink:
    uri: https://mailer
    CACerts: >
      -----BEGIN CERTIFICATE-----
      MIIBMDCB46ADAgECAhQkQLPUHF7I13tPVCit6k4y9rwekTAFBgMrZXAwDTELMAkG
      A1UEAwwCY2EwIBcNMjYxMjI1MTcwMTI1WhgPMjEyNjEyMDExNzAxMjVaMA0xCzAJ
      BgNVBAMMAmNhMCowBQYDK2VwAyEAFBkSNMbQddQ7gYRMSxARjl23RJTCGggjn7MH
      6MGLwpKjUzBRMB0GA1UdDgQWBBQFsy77WOt2TYNdkuhEB8XpxzvA0TAfBgNVHSME
      GDAWgBQFsy77WOt2TYNdkuhEB8XpxzvA0TAPBgNVHRMBAf8EBTADAQH/MAUGAytl
      cANBAFCgAamLelLedKU3hoiRji5XP8cXA3alBn8KeaWskRgeabENRQ65+WJFCmPf
      bAmwMz3lAKleEUqaTyZG6B1l1gg=
      -----END CERTIFICATE-----
  findings: {invalid-destination: 'not a PEM certificate'}

- name: a certificate that has lost a line
  sink:
    uri: https://mailer
    CACerts: |
      -----BEGIN CERTIFICATE-----
      MIIBMDCB46ADAgECAhQkQLPUHF7I13tPVCit6k4y9rwekTAFBgMrZXAwDTELMAkG
      BgNVBAMMAmNhMCowBQYDK2VwAyEAFBkSNMbQddQ7gYRMSxARjl23RJTCGggjn7MH
      6MGLwpKjUzBRMB0GA1UdDgQWBBQFsy77WOt2TYNdkuhEB8XpxzvA0TAfBgNVHSME
      GDAWgBQFsy77WOt2TYNdkuhEB8XpxzvA0TAPBgNVHRMBAf8EBTADAQH/MAUGAytl
      cANBAFCgAamLelLedKU3hoiRji5XP8cXA3alBn8KeaWskRgeabENRQ65+WJFCmPf
      bAmwMz3lAKleEUqaTyZG6B1l1gg=
      -----END CERTIFICATE-----
  findings: {invalid-destination: 'X.509'}

- name: a first block that is no certificate
  sink:
    uri: https://mailer
    CACerts: |
      -----BEGIN X509 CRL-----
      MAA=
      -----END X509 CRL-----
      -----BEGIN CERTIFICATE-----
      MIIBMDCB46ADAgECAhQkQLPUHF7I13tPVCit6k4y9rwekTAFBgMrZXAwDTELMAkG
      A1UEAwwCY2EwIBcNMjYxMjI1MTcwMTI1WhgPMjEyNjEyMDExNzAxMjVaMA0xCzAJ
      BgNVBAMMAmNhMCowBQYDK2VwAyEAFBkSNMbQddQ7gYRMSxARjl23RJTCGggjn7MH
      6MGLwpKjUzBRMB0GA1UdDgQWBBQFsy77WOt2TYNdkuhEB8XpxzvA0TAfBgNVHSME
      GDAWgBQFsy77WOt2TYNdkuhEB8XpxzvA0TAPBgNVHRMBAf8EBTADAQH/MAUGAytl
      cANBAFCgAamLelLedKU3hoiRji5XP8cXA3alBn8KeaWskRgeabENRQ65+WJFCmPf
      bAmwMz3lAKleEUqaTyZG6B1l1gg=
      -----END CERTIFICATE-----
  findings: {invalid-destination: 'not a PEM certificate'}

- name: CACerts beside a lone ref is not validated
  sink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mailer}, CACerts: junk}
