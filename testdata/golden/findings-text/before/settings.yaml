apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  id: "" # apply-time-mutation: ${/ConfigMap/settings:$.data.id}
