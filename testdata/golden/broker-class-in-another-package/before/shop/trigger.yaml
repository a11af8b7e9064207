apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata: {name: weigh, namespace: farm}
spec:
  broker: harvest
  filter: {attributes: {crop: rye}}
  filters: [{prefix: {type: crop.}}]
  subscriber: {uri: "https://example.org/in"}
