apiVersion: v1
kind: ConfigMap
metadata:
  name: ticket
  annotations:
    fn.kpt.dev/resolved-sinks: |-
      version: 3
      filled:
      - {path: $.data.id, was: unset, written: "sha256:b9d6f82998b03eaf", observed: [{source: example.com/namespaces/mill/Task/weigh, path: $.status.ticket, value: t-41, seal: c7606182}]}
data:
  id: no-t-41 # apply-time-mutation: no-${example.com/Task/weigh:$.status.ticket}
