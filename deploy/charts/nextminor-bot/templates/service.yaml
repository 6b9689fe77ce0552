apiVersion: v1
kind: Service
metadata:
  {{- include "bot.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "bot.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http}
