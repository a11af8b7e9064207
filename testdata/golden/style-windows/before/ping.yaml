# Café.
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
    name: ping
    annotations: {}   # none yet

spec:
    sink:
        # Where it goes.
        "ref":
            apiVersion: example.com/v1
            kind: Task
            name: a
        uri: 'run'  # below the job