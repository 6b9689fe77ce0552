{{- with .Values.ingress }}
{{- if .host }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "bot.metadata" $ | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecretName }}
  tls:
    - {hosts: [{{ quote .host }}], secretName: {{ quote .tlsSecretName }}}
  {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /webhook
            pathType: Exact
            backend: {service: {name: {{ $.Release.Name }}, port: {name: http}}}
{{- end }}
{{- end }}
