# Café.
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
    name: ping
    annotations:   # none yet
        fn.kpt.dev/resolved-sinks: |-
            version: 1
            sinks:
            - path: $.spec.sink
              was: |-
                "ref":
                    apiVersion: example.com/v1
                    kind: Task
                    name: a
              cut: {index: 0}
              relative: run
              relativeSpelling: "'run'"
              target: example.com/namespaces/demo/Task/a
              uri: http://jobs/a/run
            spellings: {$.metadata.annotations: "{}"}

spec:
    sink:
        # Where it goes.
        uri: 'http://jobs/a/run'  # below the job