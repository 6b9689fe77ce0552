{{/* A drain knows the chart's pods by the first of these labels, so it is not a value. */}}
{{- define "rotate.labels" -}}
app.kubernetes.io/name: nextminor-rotate
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{/* The name of one job's objects. It takes a dict of root and job. */}}
{{- define "rotate.name" -}}
{{ .root.Release.Name | trunc 45 | trimSuffix "-" }}-{{ .job }}
{{- end }}

{{/* A role and its binding to one job. It takes a dict of root, job, rules and, for a Role, namespace and suffix. */}}
{{- define "rotate.grant" -}}
{{- $kind := ternary "Role" "ClusterRole" (hasKey . "namespace") }}
{{- $name := printf "%s:%s%s" .root.Release.Namespace (include "rotate.name" .) (.suffix | default "") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $name | quote }}
  {{- with .namespace }}
  namespace: {{ . | quote }}
  {{- end }}
  labels: {{- include "rotate.labels" .root | nindent 4 }}
rules: {{- .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ $name | quote }}
  {{- with .namespace }}
  namespace: {{ . | quote }}
  {{- end }}
  labels: {{- include "rotate.labels" .root | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name | quote }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "rotate.name" . }}, namespace: {{ .root.Release.Namespace | quote }}}
{{- end }}

{{/* What both containers of a job share. It takes a dict of root and job. */}}
{{- define "rotate.container" -}}
{{- $values := .root.Values }}
{{- $job := get $values .job }}
{{- $secret := required (printf "%s.secret is required" .job) $job.secret -}}
image: "{{ $values.image.repository }}:{{ $values.image.tag | default .root.Chart.AppVersion }}"
imagePullPolicy: {{ $values.image.pullPolicy }}
env:
  - {name: HOME, value: /scratch}
  - {name: TMPDIR, value: /scratch}
  - {name: GITHUB_REPOSITORY, value: {{ required "github.repository is required" $values.github.repository | quote }}}
  - {name: GITHUB_API_URL, value: {{ $values.github.apiURL | quote }}}
  - name: GITHUB_TOKEN
    valueFrom: {secretKeyRef: {name: {{ $secret | quote }}, key: token, optional: true}}
  - name: NEXTMINOR_APP_ID
    valueFrom: {secretKeyRef: {name: {{ $secret | quote }}, key: app-id, optional: true}}
  - {name: NEXTMINOR_PRIVATE_KEY_FILE, value: /github/private-key}
  - name: POD_NAME
    valueFrom: {fieldRef: {fieldPath: metadata.name}}
  {{- with $job.env }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
volumeMounts:
  - {name: scratch, mountPath: /scratch}
  - {name: github, mountPath: /github, readOnly: true}
  {{- with $job.volumeMounts }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
resources: {{- toYaml $values.resources | nindent 2 }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}
