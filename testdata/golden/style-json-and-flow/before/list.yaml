apiVersion: v1
kind: List
items:
- {apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: flow}, spec: {sink: {ref: {apiVersion: example.com/v1, kind: Task, name: a}}}} # one line
