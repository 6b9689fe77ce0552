{{- define "bot.selector" -}}
app.kubernetes.io/name: nextminor-bot
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "bot.metadata" -}}
name: {{ .Release.Name }}
labels:
  {{- include "bot.selector" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}
