resources: [events.yaml]
