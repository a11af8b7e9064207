- name: the default class and the namespace
  spec: {unmapped: address}
  sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: hub}}
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: hub, namespace: demo}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeEventing, metadata: {name: k, namespace: bus}, spec: {defaultBrokerClass: Kafka}}
  uri: http://kafka-broker-ingress.bus.svc.cluster.local/demo/hub
- name: no class means the shipped one
  spec: {unmapped: address}
  sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: hub}}
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: hub, namespace: demo}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeEventing, metadata: {name: k, namespace: knative-eventing}, spec: {}}
  uri: http://broker-ingress.knative-eventing.svc.cluster.local/demo/hub
- name: the mapping comes first
  spec: {unmapped: address, systemNamespace: knative-eventing, knative: {brokerClass: Kafka}}
  sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: hub}}
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: hub, namespace: demo}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeEventing, metadata: {name: k, namespace: bus}, spec: {defaultBrokerClass: RabbitMQBroker}}
  uri: http://kafka-broker-ingress.knative-eventing.svc.cluster.local/demo/hub
- name: the full name of a ConfigMap hides the short one
  spec: {unmapped: address}
  sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: hub}}
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: hub, namespace: demo}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeEventing, metadata: {name: k, namespace: knative-eventing}, spec: {config: {features: {transport-encryption: strict}, config-features: {authentication-oidc: Enabled}}}}
  want: {/0/spec/sink: {uri: "http://broker-ingress.knative-eventing.svc.cluster.local/demo/hub", audience: eventing.knative.dev/broker/demo/hub}}
- name: a class for another namespace leaves the default unknown
  spec: {unmapped: address}
  sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: hub}}
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: hub, namespace: demo}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeEventing, metadata: {name: k, namespace: knative-eventing}, spec: {defaultBrokerClass: Kafka, config: {br-defaults: {default-br-config: "namespaceDefaults: {other: {brokerClass: Kafka}}"}}}}
  findings: {shipped-default: knative.brokerClass}
- name: one for another cluster says nothing
  spec: {unmapped: address}
  sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: hub}}
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: hub, namespace: demo}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeEventing, metadata: {name: k, namespace: knative-eventing}, spec: {clusterProfileRef: {name: west}}}
  findings: {shipped-default: KnativeEventing}
- name: a ConfigMap that disagrees
  spec: {unmapped: address}
  sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: hub}}
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: hub, namespace: demo}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeEventing, metadata: {name: k, namespace: knative-eventing}, spec: {}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-br-defaults, namespace: knative-eventing}, data: {default-br-config: "clusterDefault: {brokerClass: Kafka}"}}
  findings: {unknown-setting: "Kafka, MTChannelBasedBroker"}
- name: two namespaces
  spec: {unmapped: address}
  sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: hub}}
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: hub, namespace: demo}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeEventing, metadata: {name: k, namespace: knative-eventing}, spec: {}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeEventing, metadata: {name: k, namespace: bus}, spec: {}}
  findings: {unknown-setting: set `systemNamespace`}
- name: two namespaces do not matter to a Broker with its own host
  spec: {unmapped: address}
  sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: hub}}
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: hub, namespace: demo}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeEventing, metadata: {name: k, namespace: knative-eventing}, spec: {defaultBrokerClass: RabbitMQBroker}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeEventing, metadata: {name: k, namespace: bus}, spec: {defaultBrokerClass: RabbitMQBroker}}
  uri: http://hub-broker-ingress.demo.svc.cluster.local
- name: a placeholder for the class
  spec: {unmapped: address}
  sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: hub}}
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: hub, namespace: demo}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeEventing, metadata: {name: k, namespace: knative-eventing}, spec: {defaultBrokerClass: "${CLASS}"}}
  findings: {unknown-setting: placeholder}
- name: a copy that kustomize moved keeps its namespace
  spec: {unmapped: address}
  sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: hub}}
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: hub, namespace: demo}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeEventing, metadata: {name: k, namespace: demo, annotations: {config.kubernetes.io/local-config: "true", internal.config.kubernetes.io/previousNames: k, internal.config.kubernetes.io/previousNamespaces: bus}}, spec: {}}
  uri: http://broker-ingress.bus.svc.cluster.local/demo/hub
- name: Serving's features are not Eventing's
  spec: {unmapped: address}
  sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: hub}}
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: hub, namespace: demo}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeEventing, metadata: {name: k, namespace: knative-eventing}, spec: {}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeServing, metadata: {name: k, namespace: knative-serving}, spec: {config: {features: {transport-encryption: strict}}}}
  uri: http://broker-ingress.knative-eventing.svc.cluster.local/demo/hub
- name: no channel kind means the shipped one
  spec: {unmapped: address}
  sink: {ref: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: lane}}
  objects: |
    {apiVersion: messaging.knative.dev/v1, kind: Channel, metadata: {name: lane, namespace: demo}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeEventing, metadata: {name: k, namespace: knative-eventing}, spec: {}}
  uri: http://lane-kn-channel.demo.svc.cluster.local
- name: Serving's domain
  spec: {rules: [{match: {kind: Service}, url: "{{ object | external_url }}"}]}
  sink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: web}}
  objects: |
    {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web, namespace: demo}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeServing, metadata: {name: k, namespace: knative-serving}, spec: {config: {domain: {shop.example: ""}, network: {external-domain-tls: enabled}}}}
  uri: https://web.demo.shop.example
- name: only its own word turns a flag on
  spec: {unmapped: address}
  sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: hub}}
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: hub, namespace: demo}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeEventing, metadata: {name: k, namespace: knative-eventing}, spec: {}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: config-features, namespace: knative-eventing}, data: {authentication-oidc: "true", transport-encryption: enabled}}
  want: {/0/spec/sink: {uri: "http://broker-ingress.knative-eventing.svc.cluster.local/demo/hub"}}
- name: a placeholder for a flag
  spec: {unmapped: address}
  sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: hub}}
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: hub, namespace: demo}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeEventing, metadata: {name: k, namespace: knative-eventing}, spec: {config: {features: {transport-encryption: "${TLS}"}}}}
  findings: {unknown-setting: placeholder}
- name: YAML that is not a block
  spec: {unmapped: address}
  sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: hub}}
  objects: |
    {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: hub, namespace: demo}}
    ---
    {apiVersion: operator.knative.dev/v1beta1, kind: KnativeEventing, metadata: {name: k}, spec: {config: {br-defaults: {default-br-config: {clusterDefault: {brokerClass: Kafka}}}}}}
  findings: {unknown-setting: "`|` block"}
