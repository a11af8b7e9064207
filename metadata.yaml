# For kpt's function catalog. No image is published: this is the local tag that docs/integrations.md builds.
# `sourceURL` and `emails` are to be added when there is a public home.
image: resolve-sinks
description: Turn the refs of Knative Destinations into URIs, and write apply-time mutations.
tags:
- mutator
- knative
examplePackageURLs:
- examples/ping-job
- examples/deployment
- examples/event-flow
- examples/config-connector
license: Apache-2.0
