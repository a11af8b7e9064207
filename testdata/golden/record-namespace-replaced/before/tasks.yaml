---
{apiVersion: example.com/v1, kind: Task, metadata: {name: a}}
---
{apiVersion: example.com/v1, kind: Task, metadata: {name: b}}
