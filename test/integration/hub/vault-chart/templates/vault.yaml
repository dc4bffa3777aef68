apiVersion: v1
kind: ConfigMap
metadata:
  name: vault
data:
  text: {{ .Values.text | default "" | quote }}
  isInstall: {{ .Release.IsInstall | quote }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: vault
spec:
  replicas: {{ .Values.replicas | default 0 }}
  podManagementPolicy: Parallel
  persistentVolumeClaimRetentionPolicy: { whenDeleted: Delete }
  selector:
    matchLabels: { app: vault }
  template:
    metadata:
      labels: { app: vault }
    spec:
      hostNetwork: {{ .Values.hostNetwork | default false }}
      containers:
        - name: vault
          image: atoll.local/none:1
          env: {{ .Values.env | default list | toJson }}
  volumeClaimTemplates:
    - metadata: { name: disk }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: 1Gi } }
{{- if .Values.hook }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: vault-hook
  annotations: { helm.sh/hook: pre-upgrade }
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{ name: hook, image: atoll.local/none:1 }]
{{- end }}
