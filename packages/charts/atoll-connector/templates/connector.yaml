{{- if not (regexMatch "^(https://|http://(localhost|127[.0-9]+)([:/]|$))" .Values.hubUrl) }}
{{- fail "hubUrl must be an https:// address, or the cluster's first credential would travel in clear" }}
{{- end }}
{{- $existing := lookup "v1" "Secret" .Release.Namespace "atoll-connector" }}
{{- $isOpenShift := .Capabilities.APIVersions.Has "security.openshift.io/v1" }}
apiVersion: v1
kind: Secret
metadata:
  name: atoll-connector
  namespace: {{ .Release.Namespace | quote }}
data:
  key: {{ dig "data" "key" (randAlphaNum 48 | b64enc) $existing | quote }}
  hubUrl: {{ .Values.hubUrl | b64enc | quote }}
  hubCa: {{ .Values.hubCa | b64enc | quote }}
  proxyUrl: {{ .Values.proxyUrl | b64enc | quote }}
  joinToken: {{ .Values.joinToken | b64enc | quote }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: atoll-connector
  namespace: {{ .Release.Namespace | quote }}
spec:
  replicas: 1
  # The hub keeps one tunnel for a cluster, so two pods would take it from each other.
  strategy: { type: Recreate }
  selector:
    matchLabels: { app.kubernetes.io/name: atoll-connector }
  template:
    metadata:
      labels: { app.kubernetes.io/name: atoll-connector }
      annotations:
        # A pod tries to join once, so each run of the join command makes a new one.
        atoll.dev/revision: {{ .Release.Revision | quote }}
        prometheus.io/scrape: 'true'
        prometheus.io/port: '9464'
        {{- if $isOpenShift }}
        # While it joins, its account may use any constraints, also those that assign no user.
        openshift.io/required-scc: restricted-v2
        {{- end }}
    spec:
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      serviceAccountName: atoll-connector
      nodeSelector:
        kubernetes.io/os: linux
      # The cluster is out of the hub's reach until the pod leaves a dead node.
      tolerations:
        - { key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 20 }
        - { key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 20 }
      containers:
        - name: connector
          image: {{ .Values.image | quote }}
          imagePullPolicy: IfNotPresent
          args: [connector]
          env:
            - { name: ATOLL_PROBE_PORT, value: '8080' }
            - { name: ATOLL_METRICS_PORT, value: '9464' }
          ports:
            - { name: metrics, containerPort: 9464 }
          readinessProbe:
            httpGet: { path: /readyz, port: 8080 }
            periodSeconds: 2
            timeoutSeconds: 2
          resources:
            requests: { cpu: 20m, memory: 80Mi }
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            seccompProfile: { type: RuntimeDefault }
            runAsNonRoot: true
            {{- if not $isOpenShift }}
            runAsUser: 65532
            runAsGroup: 65532
            {{- end }}
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: settings, mountPath: /var/run/atoll/connector, readOnly: true }
      volumes:
        - { name: settings, secret: { secretName: atoll-connector } }
