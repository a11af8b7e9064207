# Links that are missing or dropped, and those of kinds beyond Triggers and sources.

# Keys that the cluster drops
- name: a misspelt spec
  objects: |
    {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: a}, specs: {sink: {uri: "https://a.test"}}}
  findings: {unknown-key: "did you mean `spec`?"}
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
