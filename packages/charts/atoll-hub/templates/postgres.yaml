{{- if not .Values.postgres.host }}
{{- $postgres := .Values.postgres }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: atoll-postgres
  namespace: {{ .Release.Namespace | quote }}
spec:
  serviceName: atoll-postgres
  selector:
    matchLabels: { app.kubernetes.io/name: atoll-postgres }
  template:
    metadata:
      labels: { app.kubernetes.io/name: atoll-postgres }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector:
        kubernetes.io/os: linux
      securityContext: { runAsUser: 999, runAsGroup: 999, fsGroup: 999, fsGroupChangePolicy: OnRootMismatch }
      containers:
        - name: postgres
          image: {{ $postgres.image | quote }}
          imagePullPolicy: IfNotPresent
          env:
            - { name: PGDATA, value: /data/postgres }
            - { name: PGPORT, value: {{ quote $postgres.port }} }
            - { name: POSTGRES_USER, value: {{ quote $postgres.user }} }
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: { name: {{ include "atoll-hub.secretName" . }}, key: POSTGRES_PASSWORD }
          readinessProbe:
            exec:
              command: [pg_isready, --host=127.0.0.1, --username, {{ quote $postgres.user }}]
            periodSeconds: 3
            timeoutSeconds: 3
          resources:
            requests: { cpu: 100m, memory: 256Mi }
          securityContext: {{- include "atoll-hub.unprivileged" . | nindent 12 }}
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: sockets, mountPath: /var/run/postgresql }
            - { name: scratch, mountPath: /tmp }
      volumes:
        - { name: sockets, emptyDir: {} }
        - { name: scratch, emptyDir: {} }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $postgres.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ quote $postgres.storage.size }} }
---
apiVersion: v1
kind: Service
metadata:
  name: atoll-postgres
  namespace: {{ .Release.Namespace | quote }}
spec:
  selector: { app.kubernetes.io/name: atoll-postgres }
  ports:
    - { name: postgres, port: {{ $postgres.port }} }
{{- end }}
