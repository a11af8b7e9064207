apiVersion: v1
kind: List
items:
- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: flow, annotations: {fn.kpt.dev/resolved-sinks: "version: 1\nsinks:\n- path: $.spec.sink\n  was: \"ref: {apiVersion: example.com/v1, kind: Task, name: a}\"\n  target: example.com/namespaces/demo/Task/a\n  uri: http://jobs/a/"}}, spec: {sink: {uri: "http://jobs/a/"}}} # one line
