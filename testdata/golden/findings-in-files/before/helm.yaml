{{- if .Values.on }}
apiVersion: v1
kind: A
{{- end }}
