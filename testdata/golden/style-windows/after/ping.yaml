# Café.
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
    name: ping
    annotations:   # none yet
        ref.fn.kpt.dev/sink.apiVersion: example.com/v1
        ref.fn.kpt.dev/sink.kind: Task
        ref.fn.kpt.dev/sink.name: a
        ref.fn.kpt.dev/sink.uri: run
        fn.kpt.dev/resolved-sinks: |-
            version: 3
            $.spec.sink: {uri: "http://jobs/a/run", target: example.com/namespaces/demo/Task/a, for: e1a214fd, sum: "95acad1e-8a49", was: "\"ref\":\n    apiVersion: example.com/v1\n    kind: Task\n    name: a", cut: {index: 0}, relativeSpelling: "'run'"}
            spellings: {$.metadata.annotations: "{}"}

spec:
    sink:
        # Where it goes.
        uri: 'http://jobs/a/run'  # below the job