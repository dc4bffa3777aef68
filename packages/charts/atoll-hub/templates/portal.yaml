apiVersion: apps/v1
kind: Deployment
metadata: {{- include "atoll-hub.metadata" . | nindent 2 }}
spec:
  # Two hubs would both reconcile.
  replicas: {{ .Values.replicas }}
  strategy: { type: Recreate }
  selector:
    matchLabels: { app.kubernetes.io/name: atoll-portal }
  template:
    metadata:
      labels: { app.kubernetes.io/name: atoll-portal }
      annotations:
        atoll.dev/config: {{ include (print .Template.BasePath "/config.yaml") . | sha256sum }}
    spec:
      serviceAccountName: atoll-portal
      automountServiceAccountToken: {{ .Values.globalCluster.import }}
      enableServiceLinks: false
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector:
        kubernetes.io/os: linux
      {{- if not .Values.postgres.host }}
      # Backstage ends when its database is not there, and would then wait out a back-off.
      initContainers:
        - name: await-database
          image: {{ .Values.postgres.image | quote }}
          imagePullPolicy: IfNotPresent
          command: [sh, -c, 'until pg_isready --host=atoll-postgres --port={{ .Values.postgres.port }} --username=probe; do sleep 1; done']
          securityContext: {{- include "atoll-hub.unprivileged" . | nindent 12 }}
            runAsUser: 999
      {{- end }}
      containers:
        - name: portal
          image: {{ .Values.image | quote }}
          imagePullPolicy: IfNotPresent
          args: [--config, /etc/atoll/chart.yaml, --config, /etc/atoll/extra.yaml]
          envFrom:
            - secretRef: { name: {{ include "atoll-hub.secretName" . }} }
            {{- range .Values.extraSecrets }}
            - secretRef: { name: {{ quote . }} }
            {{- end }}
          {{- if .Values.oidc.metadataUrl }}
          env:
            - name: OIDC_CLIENT_SECRET
              valueFrom:
                secretKeyRef:
                  name: {{ required "oidc.secretName is required with oidc.metadataUrl" .Values.oidc.secretName | quote }}
                  key: clientSecret
          {{- end }}
          ports:
            - { name: http, containerPort: 7007 }
            - { name: metrics, containerPort: 9464 }
          startupProbe:
            httpGet: { path: /.backstage/health/v1/readiness, port: http }
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: { path: /.backstage/health/v1/readiness, port: http }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /.backstage/health/v1/liveness, port: http }
            timeoutSeconds: 10
            failureThreshold: 6
          resources: {{ toJson .Values.resources }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext: {{- include "atoll-hub.unprivileged" . | nindent 12 }}
            runAsUser: 1000
          volumeMounts:
            - { name: config, mountPath: /etc/atoll, readOnly: true }
            - { name: scratch, mountPath: /tmp }
            {{- range .Values.extraVolumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - { name: config, configMap: { name: atoll-portal } }
        - { name: scratch, emptyDir: {} }
        {{- range .Values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata: {{- include "atoll-hub.metadata" . | nindent 2 }}
spec:
  type: {{ .Values.service.type }}
  selector: { app.kubernetes.io/name: atoll-portal }
  ports:
    - { name: http, port: 7007, targetPort: http }
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "atoll-hub.metadata" . | nindent 2 }}
{{- if .Values.globalCluster.import }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: atoll-portal-import
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin }
subjects:
  - { kind: ServiceAccount, name: atoll-portal, namespace: {{ .Release.Namespace | quote }} }
{{- end }}
