# The checks on links, filters and literal URLs. Each has cases in which it fires and cases in which it must be quiet.

# missing-destination

- name: a Trigger needs a Broker
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {subscriber: {uri: 'https://example.org/in'}}}
  findings: {missing-destination: "does not mean `broker: default`"}

- name: a brokerRef will do
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {subscriber: {uri: 'https://example.org/in'}, brokerRef: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: harvest}}}

- name: a reply is no subscriber
  objects: |
    --- {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: drain, namespace: farm},
      spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: ditch}, reply: {uri: 'https://example.org/in'}}}
  findings: {missing-destination: "`spec.subscriber`"}

- name: a SinkBinding needs a subject
  objects: |
    --- {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: dawn, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}}}
  findings: {missing-destination: "`spec.subject`"}

# near-miss

- name: a misspelt Broker
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvset, subscriber: {uri: 'https://example.org/in'}}}
  findings: {near-miss: "write `broker: harvest`"}

- name: a Broker in another namespace
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: mill}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}}}
  findings: {near-miss: "put the Trigger in the namespace `mill`"}

- name: a Broker written with its namespace
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest.farm, subscriber: {uri: 'https://example.org/in'}}}
  findings: {near-miss: "write `broker: harvest`"}

- name: every namespace may have a default Broker
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: default, namespace: mill}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: default, subscriber: {uri: 'https://example.org/in'}}}

- name: a name that several namespaces have
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: mill}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: market}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}}}

- name: an object whose kind is in lower case
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: dawn, namespace: farm},
      spec: {sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: harvest}}}}
  findings: {near-miss: "give it `kind: Broker`"}

- name: a Broker of another region
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest-north-east, namespace: farm}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest-north-west, subscriber: {uri: 'https://example.org/in'}}}

- name: a name that lacks the suffix of its holder
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest-test, namespace: farm}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh-test, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}}}
  findings: {near-miss: "`broker: harvest-test`"}

- name: another kind of channel
  objects: |
    --- {apiVersion: messaging.knative.dev/v1, kind: KafkaChannel, metadata: {name: ditch, namespace: farm}}
    --- {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: drain, namespace: farm},
      spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: ditch}, subscriber: {uri: 'https://example.org/in'}}}
  findings: {near-miss: "`kind: KafkaChannel`"}

- name: a ServiceMonitor makes no Service
  spec: {complete: true}
  sink: {ref: {apiVersion: v1, kind: Service, name: silo}}
  objects: "{apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: silo, namespace: demo}}"
  findings: {target-missing: demo/silo}

- name: a backing channel is present
  objects: |
    --- {apiVersion: v1, kind: Namespace, metadata: {name: farm}}
    --- {apiVersion: messaging.knative.dev/v1, kind: Channel, metadata: {name: ditch, namespace: farm}}
    --- {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: drain, namespace: farm},
      spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: KafkaChannel, name: ditch}, subscriber: {uri: 'https://example.org/in'}}}

- name: a channel that the template rules out
  objects: |
    --- {apiVersion: messaging.knative.dev/v1, kind: Channel, metadata: {name: ditch, namespace: farm},
      spec: {channelTemplate: {apiVersion: messaging.knative.dev/v1, kind: InMemoryChannel}}}
    --- {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: drain, namespace: farm},
      spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: KafkaChannel, name: ditch}, subscriber: {uri: 'https://example.org/in'}}}
  findings: {near-miss: "`kind: Channel`"}

- name: a selector in the wrong group
  objects: |
    --- {apiVersion: apps/v1, kind: Deployment, metadata: {name: tractor, namespace: farm, labels: {job: plough}}}
    --- {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: tow, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, subject: {apiVersion: v1, kind: Deployment, selector: {matchExpressions: [{key: job, operator: In, values: [sow, plough]}]}}}}
  findings: {near-miss: "`apiVersion: apps/v1`"}

- name: a config that Knative installs
  objects: |
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: kafka-broker-config, namespace: farm},
      data: {a: b}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm},
      spec: {config: {apiVersion: v1, kind: ConfigMap, name: kafka-broker-config, namespace: knative-eventing}}}

- name: a placeholder is no near miss
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: '$harvest', subscriber: {uri: 'https://example.org/in'}}}
    --- {apiVersion: v1, kind: Namespace, metadata: {name: farm}}

# target-missing

- name: a namespace that the input creates
  objects: |
    --- {apiVersion: v1, kind: Namespace, metadata: {name: farm}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}}}
  findings: {target-missing: "Broker farm/harvest"}

- name: a namespace that others may fill
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}}}

- name: a complete input
  spec: {complete: true}
  objects: |
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: dawn, namespace: farm},
      spec: {sink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: scales}}}}
  findings: {target-missing: "`complete` is set"}

- name: an external Broker
  spec: {rules: [{match: {kind: Broker, name: harvest}, action: keep, external: true}]}
  objects: |
    --- {apiVersion: v1, kind: Namespace, metadata: {name: farm}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}}}

- name: an injected Broker
  objects: |
    --- {apiVersion: v1, kind: Namespace, metadata: {name: farm, labels: {eventing.knative.dev/injection: enabled}}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: default, subscriber: {uri: 'https://example.org/in'}}}

- name: a sidecar is no Broker
  objects: |
    --- {apiVersion: v1, kind: Namespace, metadata: {name: farm, labels: {istio-injection: enabled}}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: default, subscriber: {uri: 'https://example.org/in'}}}
  findings: {target-missing: "Broker farm/default"}

- name: a Broker that config-sugar selects
  objects: |
    --- {apiVersion: v1, kind: Namespace, metadata: {name: farm}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: config-sugar, namespace: knative-eventing},
      data: {trigger-selector: 'matchLabels: {sweet: much}'}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm, labels: {sweet: much}},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}}}

- name: a Broker that config-sugar does not select
  objects: |
    --- {apiVersion: v1, kind: Namespace, metadata: {name: farm}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: config-sugar, namespace: knative-eventing},
      data: {trigger-selector: 'matchLabels: {sweet: much}'}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}}}
  findings: {target-missing: "harvest"}

- name: a Service that an operator may make
  objects: |
    --- {apiVersion: v1, kind: Namespace, metadata: {name: farm}}
    --- {apiVersion: example.com/v1, kind: Barn, metadata: {name: hayloft, namespace: farm}}
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: dawn, namespace: farm},
      spec: {sink: {ref: {apiVersion: v1, kind: Service, name: hayloft-http}}}}

- name: a Trigger makes no Service
  objects: |
    --- {apiVersion: v1, kind: Namespace, metadata: {name: farm}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {ref: {apiVersion: v1, kind: Service, name: weigh}}}}
  findings: {target-missing: "Service farm/weigh"}

- name: a config is never missing
  objects: |
    --- {apiVersion: v1, kind: Namespace, metadata: {name: farm}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm},
      spec: {config: {apiVersion: v1, kind: ConfigMap, name: tuning}}}

- name: a selector that finds nothing
  objects: |
    --- {apiVersion: v1, kind: Namespace, metadata: {name: farm}}
    --- {apiVersion: apps/v1, kind: Deployment, metadata: {name: tractor, namespace: farm, labels: {job: plough}}}
    --- {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: tow, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, subject: {apiVersion: apps/v1, kind: Deployment, selector: {matchLabels: {job: sow}}}}}
  findings: {target-missing: "`job=sow`"}

- name: a selector that finds its workload
  objects: |
    --- {apiVersion: v1, kind: Namespace, metadata: {name: farm}}
    --- {apiVersion: apps/v1, kind: Deployment, metadata: {name: tractor, namespace: farm, labels: {job: plough}}}
    --- {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: tow, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, subject: {apiVersion: apps/v1, kind: Deployment, selector: {matchLabels: {job: plough}}}}}

- name: Jobs are made later
  objects: |
    --- {apiVersion: v1, kind: Namespace, metadata: {name: farm}}
    --- {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: tow, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, subject: {apiVersion: batch/v1, kind: Job, selector: {matchLabels: {job: sow}}}}}

# service-port

- name: a uri on a port that is not there
  objects: |
    --- {apiVersion: v1, kind: Service, metadata: {name: silo, namespace: farm},
      spec: {ports: [{port: 7000}]}}
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: dawn, namespace: farm},
      spec: {sink: {uri: 'http://silo.farm.svc/in'}}}
  findings: {service-port: "write `http://silo.farm.svc:7000/in`"}

- name: TLS to a plain port
  sink: {uri: 'https://silo.demo.svc/in'}
  objects: "{apiVersion: v1, kind: Service, metadata: {name: silo, namespace: demo}, spec: {ports: [{port: 80}]}}"
  findings: {service-port: "write `http://silo.demo.svc/in`"}

- name: plain text to a TLS port
  sink: {uri: 'http://silo.demo.svc/in'}
  objects: "{apiVersion: v1, kind: Service, metadata: {name: silo, namespace: demo}, spec: {ports: [{port: 8443, name: https}]}}"
  findings: {service-port: "write `https://silo.demo.svc:8443/in`"}

- name: an argument on a port that is not there
  objects: |
    --- {apiVersion: v1, kind: Service, metadata: {name: silo, namespace: farm},
      spec: {ports: [{port: 7000}]}}
    --- {apiVersion: apps/v1, kind: Deployment, metadata: {name: tractor, namespace: farm},
      spec: {template: {spec: {containers: [{args: ['--to=http://me:hunter3@silo:7001?key=1']}]}}}}
  findings: {service-port: "`http://silo:7001` goes to port 7001"}

- name: a Knative Service has no container port
  objects: |
    --- {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: scales, namespace: farm}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: wiring, namespace: farm},
      data: {to: 'http://scales.farm.svc.cluster.local:8080'}}
  findings: {service-port: "has only 80"}

- name: the Service of an EventListener
  objects: |
    --- {apiVersion: triggers.tekton.dev/v1beta1, kind: EventListener, metadata: {name: gate, namespace: farm},
      spec: {}}
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: dawn, namespace: farm},
      spec: {sink: {ref: {apiVersion: v1, kind: Service, name: el-gate}}}}
  findings: {service-port: "has only 8080"}

- name: an EventListener on port 80
  objects: |
    --- {apiVersion: v1, kind: Namespace, metadata: {name: farm}}
    --- {apiVersion: triggers.tekton.dev/v1beta1, kind: EventListener, metadata: {name: gate, namespace: farm},
      spec: {resources: {kubernetesResource: {servicePort: 80}}}}
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: dawn, namespace: farm},
      spec: {sink: {ref: {apiVersion: v1, kind: Service, name: el-gate}}}}

- name: URLs that may be right
  objects: |
    --- {apiVersion: v1, kind: Service, metadata: {name: silo, namespace: farm},
      spec: {ports: [{port: 7000}]}}
    --- {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: scales, namespace: farm}}
    --- {apiVersion: v1, kind: Service, metadata: {name: well, namespace: farm},
      spec: {type: ExternalName, externalName: example.org, ports: [{port: 1}]}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: wiring, namespace: farm},
      data: {a: 'http://silo.farm:7000', b: 'http://silo.mill.svc', c: 'http://silo.org', d: 'http://silo:${PORT}',
        e: 'http://well:2', f: 'https://scales.farm.svc', SILO_HOST: 'http://silo',
        proxy: "# was http://silo.farm.svc:1\nproxy_pass http://silo;\n"}}

# wrong-address

- name: a host with no namespace
  objects: |
    --- {apiVersion: v1, kind: Service, metadata: {name: silo, namespace: farm}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: wiring, namespace: farm}, data: {a: 'http://silo.svc.cluster.local/in'}}
  findings: {wrong-address: "write `http://silo.farm.svc.cluster.local/in`"}

- name: a host with its namespace first
  objects: |
    --- {apiVersion: v1, kind: Service, metadata: {name: silo, namespace: farm}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: wiring, namespace: farm}, data: {a: 'http://farm.silo.svc/in'}}
  findings: {wrong-address: "write `http://silo.farm.svc/in`"}

- name: such hosts of other Services are no finding
  objects: |
    --- {apiVersion: v1, kind: Service, metadata: {name: silo, namespace: farm}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: wiring, namespace: farm},
      data: {a: 'http://mill.svc.cluster.local', b: 'http://farm.silo', c: 'http://silo.svc.example.com'}}

- name: the ingress of another class
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: Kafka}}}
    --- {apiVersion: apps/v1, kind: Deployment, metadata: {name: tractor, namespace: farm},
      spec: {template: {spec: {containers: [{env: [{name: TO, value: 'http://broker-ingress.knative-eventing.svc.cluster.local/farm/harvest'}]}]}}}}
  findings: {wrong-address: "write `http://kafka-broker-ingress.knative-eventing.svc.cluster.local/farm/harvest`, or let `fields`"}

- name: the shared ingress of a namespaced class
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: KafkaNamespaced}}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: wiring, namespace: farm},
      data: {to: 'http://kafka-broker-ingress.knative-eventing.svc.cluster.local/farm/harvest'}}
  findings: {wrong-address: "kafka-broker-ingress.farm.svc"}

- name: a class from the mapping
  spec: {knative: {brokerClass: Kafka}}
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: wiring, namespace: farm},
      data: {to: 'http://harvest-broker-ingress.farm.svc'}}
  findings: {wrong-address: "`http://kafka-broker-ingress.knative-eventing.svc.cluster.local/farm/harvest`"}

- name: a class that is not known
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: wiring, namespace: farm},
      data: {a: 'http://kafka-broker-ingress.knative-eventing.svc.cluster.local/farm/harvest', b: 'http://harvest-broker-ingress.farm.svc'}}

- name: Knative in another namespace
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: Kafka}}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: wiring, namespace: farm},
      data: {to: 'http://kafka-broker-ingress.events.svc/farm/harvest'}}

- name: a misspelt ingress
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: wiring, namespace: farm},
      data: {to: 'http://broker-ingres.knative-eventing.svc/farm/harvest'}}
  findings: {wrong-address: "is nearly the address"}

- name: a path the wrong way round
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: wiring, namespace: farm},
      data: {to: 'http://broker-ingress.knative-eventing.svc.cluster.local/harvest/farm'}}
  findings: {wrong-address: "write `http://broker-ingress.knative-eventing.svc.cluster.local/farm/harvest`"}

- name: a retired form
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: wiring, namespace: farm},
      data: {to: 'http://harvest-broker.farm.svc'}}
  findings: {wrong-address: "retired form"}

- name: a Service that only sounds like one
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: v1, kind: Service, metadata: {name: harvest-broker, namespace: farm},
      spec: {ports: [{port: 80}]}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: wiring, namespace: farm},
      data: {to: 'http://harvest-broker.farm.svc'}}

- name: a misspelt Service
  objects: |
    --- {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: scales, namespace: farm}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: wiring, namespace: farm},
      data: {to: 'http://sacles.farm.svc/in'}}
  findings: {wrong-address: "write `http://scales.farm.svc/in`"}

- name: a misspelt namespace
  objects: |
    --- {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: scales, namespace: farm}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: wiring, namespace: farm},
      data: {to: 'http://scales.fram.svc'}}
  findings: {wrong-address: "write `http://scales.farm.svc`"}

- name: a misspelt channel
  objects: |
    --- {apiVersion: messaging.knative.dev/v1, kind: Channel, metadata: {name: ditch, namespace: farm}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: wiring, namespace: farm},
      data: {to: 'http://dicth-kn-channel.farm.svc'}}
  findings: {wrong-address: "ditch-kn-channel.farm.svc"}

- name: a namespace left behind
  objects: |
    --- {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: scales, namespace: farm, annotations: {internal.config.kubernetes.io/previousKinds: Service,
        internal.config.kubernetes.io/previousNames: scales, internal.config.kubernetes.io/previousNamespaces: plot}}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: wiring, namespace: farm},
      data: {to: 'http://scales.plot.svc'}}
  findings: {wrong-address: "write `http://scales.farm.svc`"}

- name: a URL that a rule wrote is not judged
  url: http://silo.farm.svc
  objects: |
    {apiVersion: v1, kind: Service, metadata: {name: silo, namespace: farm}, spec: {ports: [{port: 7000}]}}
  uri: http://silo.farm.svc

# join-drops-address

- name: a path beside a kept Broker
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: dawn, namespace: farm},
      spec: {sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: harvest}, uri: /early}}}
  findings: {join-drops-address: "drops part of the path"}

- name: a path beside a kept Service
  objects: |
    --- {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: scales, namespace: farm}}
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: dawn, namespace: farm},
      spec: {sink: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: scales}, uri: /early}}}

# invalid-filter, invalid-attribute and filter-ignored

- name: filters that are no list
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: {exact: {type: a}}}}
  findings: {invalid-filter: "is not a list"}

- name: a filter with no attributes
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filter: {type: a}}}
  findings: {invalid-filter: "no key `type`"}

- name: an unknown dialect
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{any: [{exakt: {type: a}}]}]}}
  findings: {invalid-filter: "did you mean `exact`?"}

- name: two dialects
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{exact: {type: a}, not: {cesql: b}}]}}
  findings: {invalid-filter: "several dialects"}

- name: a number with a leading zero in a filter
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filter: {attributes: {field: 010}}}}
  findings: {invalid-filter: "in quotes"}

- name: a binary number in a dialect
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{not: {prefix: {field: -0b1_1}}}]}}
  findings: {invalid-filter: "in quotes"}

- name: a word that kubectl takes for a boolean
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{exact: {ripe: yes}}]}}
  findings: {unquoted-boolean: "a plain `yes`"}

- name: that word in a kpt package
  objects: |
    --- {apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: farm}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{exact: {ripe: yes}}]}}

- name: text that no reader retypes
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filter: {attributes: {a: 'yes', b: !!str 010, c: 1.2.3, d: 0b12, e: 1e999, f: yEs, g: -inf}}}}

- name: a number with a leading zero as an extension
  objects: |
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: dawn, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, ceOverrides: {extensions: {field: 08}}}}
  findings: {invalid-attribute: "in quotes"}

- name: a boolean word as an extension
  objects: |
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: dawn, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, ceOverrides: {extensions: {field: Off}}}}
  findings: {unquoted-boolean: "a plain `Off`"}

- name: a number in a filter
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filter: {attributes: {field: 7}}}}
  findings: {invalid-filter: "in quotes"}

- name: filters that work
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{exact: {type: a}, prefix: {}}, {any: [{Suffix: {f1: '7'}}, {not: {cesql: 'x = 1'}}]}]}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: count, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filter: {attributes: {crop: '', '${KEY}': a}}, filters: []}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: sort, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: '${FILTERS}'}}

- name: an attribute with a capital
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{not: {prefix: {cropKind: a}}}]}}
  findings: {invalid-attribute: "such as `cropkind`"}

- name: an extension with a dash
  objects: |
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: dawn, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, ceOverrides: {extensions: {crop-kind: a}}}}
  findings: {invalid-attribute: "`crop-kind`"}

- name: an extension that stops every event
  objects: |
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: dawn, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, ceOverrides: {extensions: {type: a}}}}
  findings: {invalid-attribute: "no event at all"}

- name: extensions that work
  objects: |
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: dawn, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, ceOverrides: {extensions: {cropKind: a, 1st: b}}}}
    --- {apiVersion: sources.knative.dev/v1, kind: ContainerSource, metadata: {name: dawn, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, ceOverrides: {extensions: {type: a}}}}

- name: both kinds of filter
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filter: {attributes: {type: a}}, filters: [{cesql: b}]}}
  findings: {filter-ignored: "ignores `filter`"}

- name: an empty value
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{prefix: {type: a, crop: ''}}]}}
  findings: {filter-ignored: "`crop` has an empty value"}

- name: an empty attribute on a Kafka Broker
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: Kafka}}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filter: {attributes: {crop: ''}}}}
  findings: {filter-ignored: "a Kafka Broker skips it"}

- name: an empty attribute on another Broker
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filter: {attributes: {crop: ''}}}}

- name: an empty entry
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{any: []}]}}
  findings: {filter-ignored: "entry is empty"}

# filter-never-matches

- name: nearly the type of a PingSource
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: dawn, namespace: farm},
      spec: {sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: harvest}}}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{exact: {type: dev.knative.sources.pign}}]}}
  findings: {filter-never-matches: "write `dev.knative.sources.ping`"}

- name: nearly that type, in the key that RabbitMQ reads
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: RabbitMQBroker}}}
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: dawn, namespace: farm},
      spec: {sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: harvest}}}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filter: {attributes: {type: dev.knative.sources.pign}}, filters: [{prefix: {type: dev}}]}}
  findings: {filter-never-matches: "write `dev.knative.sources.ping`", filter-ignored: "only `filter` counts"}

- name: the type of the other mode
  objects: |
    --- {apiVersion: sources.knative.dev/v1, kind: ApiServerSource, metadata: {name: dawn, namespace: farm},
      spec: {sink: {uri: 'http://broker-ingress.knative-eventing.svc.cluster.local/farm/harvest'}}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{exact: {type: dev.knative.apiserver.resource.add}}]}}
  findings: {filter-never-matches: "change the source's `mode`"}

- name: types that may come
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: dawn, namespace: farm},
      spec: {sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: harvest}}}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{exact: {type: dev.knative.sources.ping}}]}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: count, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{exact: {type: dev.knative.sources.pong}}]}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: sort, namespace: farm},
      spec: {broker: market, subscriber: {uri: 'https://example.org/in'}, filters: [{exact: {type: dev.knative.sources.pign}}]}}

# event-loop

- name: two Brokers that feed each other
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: market, namespace: farm}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: market}}}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: count, namespace: farm},
      spec: {broker: market, subscriber: {uri: 'https://example.org/in'}, filters: [{exact: {type: '${X}'}}]}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: back, namespace: farm},
      spec: {broker: market, subscriber: {uri: 'http://broker-ingress.knative-eventing.svc.cluster.local/farm/harvest'}}}
  findings: {event-loop: "Broker farm/market feeds Trigger farm/back"}

- name: a reply into the same channel
  objects: |
    --- {apiVersion: messaging.knative.dev/v1, kind: Channel, metadata: {name: ditch, namespace: farm}}
    --- {apiVersion: messaging.knative.dev/v1, kind: Subscription, metadata: {name: drain, namespace: farm},
      spec: {channel: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: ditch}, subscriber: {uri: 'https://example.org/in'}, reply: {ref: {apiVersion: messaging.knative.dev/v1, kind: Channel, name: ditch}}}}
  findings: {event-loop: "replies to Channel farm/ditch"}

- name: a filter breaks a loop
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: harvest}}, filter: {attributes: {type: a}}}}

- name: a filter that asks nothing does not
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: harvest}}, filter: {attributes: {type: ''}}}}
  findings: {event-loop: "sends to Broker farm/harvest"}

- name: nor do filters that RabbitMQ never reads
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: RabbitMQBroker}}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: harvest}}, filters: [{exact: {type: a}}]}}
  findings: {event-loop: "sends to Broker farm/harvest", filter-ignored: "takes every event"}

- name: nor does an empty value that Kafka skips
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: Kafka}}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: harvest}}, filter: {attributes: {crop: ''}}}}
  findings: {event-loop: "sends to Broker farm/harvest", filter-ignored: "skips it"}

- name: the filter of a branch breaks a loop
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {ref: {apiVersion: flows.knative.dev/v1, kind: Parallel, name: fork}}}}
    --- {apiVersion: flows.knative.dev/v1, kind: Parallel, metadata: {name: fork, namespace: farm},
      spec: {branches: [{filter: {uri: 'https://example.org/in'}, subscriber: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: harvest}}}],
        reply: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: harvest}}}}
  findings: {no-reply: "Broker farm/harvest never replies"}

# subject-not-bindable

- name: a CronJob
  objects: |
    --- {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: tow, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, subject: {apiVersion: batch/v1, kind: CronJob, name: milk}}}
  findings: {subject-not-bindable: "`kind: Job`"}

- name: a custom resource with no pods
  objects: |
    --- {apiVersion: example.com/v1, kind: Barn, metadata: {name: hayloft, namespace: farm},
      spec: {size: 1}}
    --- {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: tow, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, subject: {apiVersion: example.com/v1, kind: Barn, name: hayloft}}}
  findings: {subject-not-bindable: "Barn farm/hayloft has no pod template"}

- name: a named revision
  objects: |
    --- {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: scales, namespace: farm},
      spec: {template: {metadata: {name: scales-old}}}}
    --- {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: tow, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, subject: {apiVersion: serving.knative.dev/v1, kind: Service, name: scales}}}
  findings: {subject-not-bindable: "`scales-old`"}

- name: a Knative Service
  objects: |
    --- {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: scales, namespace: farm}}
    --- {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: tow, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, subject: {apiVersion: serving.knative.dev/v1, kind: Service, name: scales}}}

# unknown-broker-class

- name: a class in lower case
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: kafka}}}
  findings: {unknown-broker-class: "`Kafka`"}

- name: a class without its ending
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: RabbitMQ}}}
  findings: {unknown-broker-class: "`RabbitMQBroker`"}

- name: the class of another project
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: NatsJetStreamBroker}}}

# retired-version

- name: an old Trigger is judged by nothing else
  objects: |
    --- {apiVersion: eventing.knative.dev/v1alpha1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {subscriber: {uri: 'https://example.org/in'}, filter: {sourceAndType: {type: a}}}}
  findings: {retired-version: "write `apiVersion: eventing.knative.dev/v1`"}

- name: an old ref
  objects: |
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: dawn, namespace: farm},
      spec: {sink: {ref: {apiVersion: eventing.knative.dev/v1beta1, kind: Broker, name: harvest}}}}
  findings: {retired-version: "Broker at `eventing.knative.dev/v1beta1`"}

- name: an old channel template
  objects: |
    --- {apiVersion: messaging.knative.dev/v1, kind: Channel, metadata: {name: ditch, namespace: farm},
      spec: {channelTemplate: {apiVersion: messaging.knative.dev/v1alpha1, kind: KafkaChannel}}}
  findings: {retired-version: "KafkaChannel"}

- name: served and later versions
  objects: |
    --- {apiVersion: messaging.knative.dev/v1beta1, kind: KafkaChannel, metadata: {name: ditch, namespace: farm}}
    --- {apiVersion: sinks.knative.dev/v1beta1, kind: JobSink, metadata: {name: thresh, namespace: farm}}
    --- {apiVersion: eventing.knative.dev/v2, kind: Broker, metadata: {name: harvest, namespace: farm}}
