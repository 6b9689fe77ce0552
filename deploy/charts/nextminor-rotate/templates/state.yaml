{{- if .Values.run.enabled }}
# RBAC cannot limit create to one name, so the chart makes these two and the job may only update them.
apiVersion: v1
kind: ConfigMap
metadata:
  name: nextminor-rotate
  namespace: {{ .Values.stateNamespace | quote }}
  labels: {{- include "rotate.labels" . | nindent 4 }}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  name: nextminor-rotate
  namespace: {{ .Values.stateNamespace | quote }}
  labels: {{- include "rotate.labels" . | nindent 4 }}
{{- end }}
