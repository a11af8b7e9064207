{{- if .Values.on }}
apiVersion: eventing.knative.dev/v1
kind: Trigger
spec: {broker: default}
{{- end }}
