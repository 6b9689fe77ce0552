{{- if le (int .Values.replicas) 1 }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "bot.metadata" . | nindent 2 }}
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.persistence.storageClassName }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ .Values.persistence.size }}}
{{- end }}
