# The checks on CESQL, on Broker classes, and on what the webhook refuses beyond Destinations.

# CESQL

- name: CESQL that does not parse
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{not: {cesql: "rows > 1 || rows < 9"}}]}}
  findings: {invalid-filter: "write `OR`"}

- name: an unknown function
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{cesql: "ends_with(crop, 'e')"}]}}
  findings: {filter-never-matches: "NAME LIKE '%TEXT'"}

- name: a misspelt function
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{cesql: "LENGHT(crop) > 3"}]}}
  findings: {filter-never-matches: "did you mean `LENGTH`?"}

- name: too few arguments
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{cesql: "SUBSTRING(crop) = 'e'"}]}}
  findings: {filter-never-matches: "give it 2 or 3"}

- name: a NOT with no parentheses
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{cesql: "NOT crop LIKE 'r%'"}]}}
  findings: {filter-never-matches: "`NOT` takes only the value after it"}

- name: CESQL that gives text
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{cesql: "UPPER(source)"}]}}
  findings: {filter-never-matches: "not true or false"}

- name: a bare extension on a channel-based Broker
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: MTChannelBasedBroker}}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{cesql: "ripe"}]}}
  findings: {filter-never-matches: "not true or false"}

- name: a bare extension on a Kafka Broker
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: Kafka}}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{cesql: "ripe"}]}}

- name: a bare extension on an unknown Broker
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{cesql: "ripe"}]}}

- name: AND before OR
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{cesql: "rows > 1 AND rows < 9 OR EXISTS crop"}]}}
  findings: {doubtful-filter: "`a AND (b OR c)`"}

- name: a star in a pattern
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{cesql: "crop LIKE 'r*'"}]}}
  findings: {doubtful-filter: "write `%`"}

- name: a value with no quotes
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{cesql: "crop IN ('oat', rye)"}]}}
  findings: {doubtful-filter: "`rye` has no quotes"}

- name: a name with a dash
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{cesql: "seed-lot = '7'"}]}}
  findings: {doubtful-filter: "`seed-lot` as a subtraction"}

- name: CESQL that works
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{cesql: "NOT ripe = TRUE"}, {cesql: "NOT (crop = 'rye') AND rows - lost > 2;"}]}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: sort, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{cesql: "crop <> 'oat' OR rows < 3 AND rows > 1"}, {cesql: "${RULE}"}]}}

# Filters that no event can pass

- name: entries that exclude each other
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{prefix: {source: /north}}, {prefix: {source: /south}}]}}
  findings: {filter-never-matches: "put them under one `any`"}

- name: dialects that exclude each other
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{exact: {rows: '3'}}, {all: [{suffix: {crop: e}}, {cesql: "crop IN ('oat', 'corn')"}]}]}}
  findings: {filter-never-matches: "no event can pass the filter `crop ends with e and"}

- name: tests that some event passes
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{prefix: {crop: r}}, {suffix: {crop: e}}, {not: {exact: {crop: rye}}}, {exact: {specversion: '0.3'}}]}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: sort, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{exact: {crop: '${ONE}'}}, {exact: {crop: rye}}]}}

- name: or for any
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{or: [{exact: {crop: rye}}]}]}}
  findings: {invalid-filter: "did you mean `any`?"}

# What each class reads

- name: filters on RabbitMQ
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: RabbitMQBroker}}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filters: [{prefix: {type: a}}]}}
  findings: {filter-ignored: "takes every event"}

- name: both keys on RabbitMQ
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: RabbitMQBroker}}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filter: {attributes: {crop: rye}}, filters: [{prefix: {type: a}}]}}
  findings: {filter-ignored: "only `filter` counts"}

- name: both keys on NATS
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: NatsJetStreamBroker}}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filter: {attributes: {crop: rye}}, filters: [{prefix: {type: a}}]}}
  findings: {filter-ignored: "move its attributes into `filters`"}

- name: both keys on a Broker of unknown class
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filter: {attributes: {crop: rye}}, filters: [{prefix: {type: a}}]}}
  findings: {filter-ignored: "keep only the one that the class"}

- name: an empty attribute on RabbitMQ
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: RabbitMQBroker}}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, filter: {attributes: {type: ''}}}}
  findings: {filter-never-matches: "only events in which it is empty"}

# A Broker's config

- name: the shipped config of another class
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: MTChannelBasedBroker}},
      spec: {config: {apiVersion: v1, kind: ConfigMap, name: kafka-broker-config, namespace: knative-eventing}}}
  findings: {unsuitable-config: "name `config-br-default-channel`"}

- name: a config that lacks a key
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: Kafka}},
      spec: {config: {apiVersion: v1, kind: ConfigMap, name: topics}}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: topics, namespace: farm},
      data: {bootstrap.servers: 'kafka:9092', default.topic.partitions: '3'}}
  findings: {unsuitable-config: "lacks `default.topic.replication.factor`, so"}

- name: a config of a kind that is refused
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: Kafka}},
      spec: {config: {apiVersion: v1, kind: Secret, name: topics}}}
  findings: {invalid-destination: "name a ConfigMap"}

- name: a config of a kind that is never read
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: MTChannelBasedBroker}},
      spec: {config: {apiVersion: v1, kind: Secret, name: topics}}}
  findings: {unsuitable-config: "never ready"}

- name: a namespaced Broker with a config elsewhere
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: KafkaNamespaced}},
      spec: {config: {apiVersion: v1, kind: ConfigMap, name: topics, namespace: barn}}}
  findings: {invalid-destination: "Broker's own namespace"}

- name: a default config of another class
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: Kafka}}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: config-br-defaults, namespace: knative-eventing},
      data: {default-br-config: 'clusterDefault: {apiVersion: v1, kind: ConfigMap, namespace: knative-eventing, name: config-br-default-channel}'}}
  findings: {unsuitable-config: "gets that one from config-br-defaults"}

- name: a default config for the class
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: Kafka}}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: config-br-defaults, namespace: knative-eventing},
      data: {default-br-config: 'clusterDefault: {apiVersion: v1, kind: ConfigMap, namespace: knative-eventing, name: config-br-default-channel,
        brokerClasses: {Kafka: {apiVersion: v1, kind: ConfigMap, namespace: knative-eventing, name: kafka-broker-config}}}'}}

- name: configs that suit or are not known
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: MTChannelBasedBroker}},
      spec: {config: {apiVersion: v1, kind: ConfigMap, name: old}}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: old, namespace: farm},
      data: {channelTemplateSpec: 'kind: InMemoryChannel'}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: market, namespace: farm, annotations: {eventing.knative.dev/broker.class: Kafka}},
      spec: {config: {apiVersion: v1, kind: ConfigMap, name: kafka-broker-config, namespace: knative-eventing}}}
    --- {apiVersion: v1, kind: ConfigMap, metadata: {name: kafka-broker-config, namespace: knative-eventing},
      data: {bootstrap.servers: 'kafka:9092'}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: silo, namespace: farm, annotations: {eventing.knative.dev/broker.class: Kafka}},
      spec: {config: {apiVersion: v1, kind: ConfigMap, name: unseen}}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: mill, namespace: farm, annotations: {eventing.knative.dev/broker.class: NatsJetStreamBroker}},
      spec: {config: {apiVersion: v1, kind: ConfigMap, name: old}}}
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: dairy, namespace: farm},
      spec: {config: {apiVersion: v1, kind: ConfigMap, name: kafka-broker-config, namespace: knative-eventing}}}

# What the webhook refuses

- name: a retry in quotes
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, delivery: {retry: '3'}}}
  findings: {invalid-delivery: "with no quotes"}

- name: a delay that is no ISO duration
  objects: |
    --- {apiVersion: flows.knative.dev/v1, kind: Sequence, metadata: {name: wash, namespace: farm},
      spec: {steps: [{uri: 'https://example.org/in', delivery: {backoffDelay: 1m30s}}]}}
  findings: {invalid-delivery: "`PT1M30S`"}

- name: a timeout that is cut to zero
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm},
      spec: {delivery: {timeout: PT0.05S}}}
  findings: {invalid-delivery: "`PT0.1S` or more"}

- name: a negative wait
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, delivery: {retryAfterMax: -PT1S}}}
  findings: {invalid-delivery: "remove the sign"}

- name: an unknown format
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, delivery: {format: structured}}}
  findings: {invalid-delivery: "`json` or `binary`"}

- name: delivery that works
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, delivery: {retry: '${RETRIES}', backoffPolicy: linear, backoffDelay: P0, timeout: PT2M, retryAfterMax: PT0S, format: null}}}

- name: an override of the time
  objects: |
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: tick, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, ceOverrides: {extensions: {Time: noon}}}}
  findings: {invalid-attribute: "no event at all"}

- name: two ways to name a Broker
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {name: weigh, namespace: farm},
      spec: {broker: harvest, subscriber: {uri: 'https://example.org/in'}, brokerRef: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: harvest}}}
  findings: {invalid-destination: "`broker` and `brokerRef` together"}

- name: a subject with a name and a selector
  objects: |
    --- {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: bind, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, subject: {apiVersion: apps/v1, kind: Deployment, name: scale, selector: {matchLabels: {app: scale}}}}}
  findings: {invalid-destination: "`name` and `selector` together"}

- name: a subject with neither
  objects: |
    --- {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: bind, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, subject: {apiVersion: apps/v1, kind: Deployment}}}
  findings: {invalid-destination: "no `name` and no `selector`"}

- name: a subject with no apiVersion
  objects: |
    --- {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: bind, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, subject: {kind: Deployment, name: scale}}}
  findings: {invalid-destination: "no `apiVersion`"}

- name: a subject with a dot in its name
  objects: |
    --- {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: bind, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, subject: {apiVersion: apps/v1, kind: Deployment, name: scale.v2}}}
  findings: {invalid-destination: "no DNS label"}

- name: a subject in another namespace
  objects: |
    --- {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: bind, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, subject: {apiVersion: apps/v1, kind: Deployment, name: scale, namespace: barn}}}
  findings: {invalid-destination: "not the binding's namespace"}

- name: subjects that are admitted
  objects: |
    --- {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: bind, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, subject: {apiVersion: apps/v1, kind: Deployment, name: scale, namespace: farm}}}
    --- {apiVersion: sources.knative.dev/v1, kind: SinkBinding, metadata: {name: tie, namespace: farm},
      spec: {sink: {uri: 'https://example.org/in'}, subject: {apiVersion: apps/v1, kind: Deployment, name: scale, namespace: '${NS}'}}}

# The ingress of a NATS Broker

- name: the ingress of Kafka for a NATS Broker
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: NatsJetStreamBroker}}}
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: tick, namespace: farm},
      spec: {sink: {uri: 'http://kafka-broker-ingress.knative-eventing/farm/harvest'}}}
  findings: {wrong-address: "http://nats-broker-ingress.knative-eventing.svc.cluster.local/farm/harvest"}

- name: the ingress of NATS for a Kafka Broker
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: Kafka}}}
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: tick, namespace: farm},
      spec: {sink: {uri: 'http://nats-broker-ingress.knative-eventing/farm/harvest'}}}
  findings: {wrong-address: "another Broker class"}

- name: either address that a NATS Broker may have
  objects: |
    --- {apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm, annotations: {eventing.knative.dev/broker.class: NatsJetStreamBroker}}}
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: tick, namespace: farm},
      spec: {sink: {uri: 'http://nats-broker-ingress.knative-eventing/farm/harvest'}}}
    --- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: tock, namespace: farm},
      spec: {sink: {uri: 'http://harvest-broker-ingress.farm'}}}
