apiVersion: sources.knative.dev/v1
kind: PingSource
metadata: {name: ping}
defaults: &defaults
  ref: {apiVersion: example.com/v1, kind: Task, name: a}
spec:
  sink:
    <<: *defaults
