{{- $several := gt (int .Values.replicas) 1 }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "bot.metadata" . | nindent 2 }}
spec:
  # nextminor:ignore policy/single-replica SQLite allows one, and the sweep finds what a restart missed
  replicas: {{ .Values.replicas }}
  {{- if not $several }}
  strategy: {type: Recreate}
  {{- end }}
  selector:
    matchLabels:
      {{- include "bot.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "bot.selector" . | nindent 8 }}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
        cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 35
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      {{- if $several }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "bot.selector" . | nindent 14 }}
      {{- end }}
      containers:
        - name: bot
          image: {{ printf "%s:%s" .Values.image.repository (toString (.Values.image.tag | default .Chart.AppVersion)) | quote }}
          args: [nextminor-bot, serve]
          env:
            - {name: NEXTMINOR_LISTEN, value: ":8080"}
            - {name: NEXTMINOR_DATA_DIR, value: /data}
            - {name: TMPDIR, value: /data}
            - {name: NEXTMINOR_PRIVATE_KEY_FILE, value: /key/private-key}
            - {name: NEXTMINOR_GITHUB_URL, value: {{ .Values.githubURL | quote }}}
            - {name: NEXTMINOR_ALLOW_HOSTS, value: {{ join "," .Values.allowHosts | quote }}}
            - {name: NEXTMINOR_ALLOW_ADDRESSES, value: {{ join "," .Values.allowAddresses | quote }}}
            - name: NEXTMINOR_APP_ID
              valueFrom: {secretKeyRef: {name: {{ .Values.secretName | quote }}, key: app-id}}
            - name: NEXTMINOR_WEBHOOK_SECRET
              valueFrom: {secretKeyRef: {name: {{ .Values.secretName | quote }}, key: webhook-secret}}
            - name: NEXTMINOR_DATABASE_URL
              valueFrom: {secretKeyRef: {name: {{ .Values.secretName | quote }}, key: database-url, optional: {{ not $several }}}}
            {{- range .Values.env }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: key, mountPath: /key, readOnly: true}
      # nextminor:ignore policy/empty-dir it is only a cache
      volumes:
        - name: key
          secret:
            secretName: {{ .Values.secretName | quote }}
            defaultMode: 0440
            items: [{key: private-key, path: private-key}]
        - name: data
          {{- if $several }}
          emptyDir: {sizeLimit: {{ .Values.persistence.size }}}
          {{- else }}
          persistentVolumeClaim: {claimName: {{ .Release.Name }}}
          {{- end }}
