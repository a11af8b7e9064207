apiVersion: v1
kind: ConfigMap
metadata:
  name: ticket
data:
  id: unset # apply-time-mutation: no-${example.com/Task/weigh:$.status.ticket}
