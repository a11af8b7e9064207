apiVersion: v1
kind: ConfigMap
metadata:
  name: conn
  annotations:
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      $.data.url: {uri: "http://east.test/grind/coarse/", target: example.com/namespaces/mill/Task/grind, for: "2ee8a544", sum: "176a6aed-84aa", replaced: "'unset'"}
data:
  url: 'http://east.test/grind/coarse/'
