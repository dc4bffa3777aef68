{{- /* It is the same for every cable, so that a change of cable restarts nothing. */}}
{{- if ne .Values.cable "none" }}
{{- $agent := dict "root" . "name" "tunnel-device" "onNode" true "command" (list "bash" "/app/tunnel-device.sh") }}
apiVersion: apps/v1
kind: DaemonSet
metadata: {{- include "atoll-mesh.metadata" $agent | nindent 2 }}
spec:
  # The gateway needs this long to set up a new device, and until then its sibling must stay.
  minReadySeconds: 8
  # The old pod holds the device until the new one runs. Else a bad image could stop this node's
  # device and its sibling's gateway agent at once, which leaves no gateway.
  updateStrategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: {{- include "atoll-mesh.labels" $agent | nindent 6 }}
  template:
    metadata:
      labels: {{- include "atoll-mesh.labels" $agent | nindent 8 }}
    spec:
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      # For OpenShift's rights alone. A rollback would delete an account of its own, and leave it named here.
      serviceAccountName: atoll-gateway
      automountServiceAccountToken: false
      hostNetwork: true
      priorityClassName: system-node-critical
      nodeSelector:
        atoll.dev/gateway: 'true'
      tolerations:
        - operator: Exists
      containers:
        - {{- include "atoll-mesh.container" $agent | nindent 10 }}
          # The gateway sees that the pod is ending, and hands over meanwhile.
          lifecycle:
            preStop:
              sleep: { seconds: 2 }
          volumeMounts:
            - { name: scratch, mountPath: /run }
            - { name: control-socket, mountPath: /run/atoll }
            - { name: control-socket, mountPath: /run/wireguard }
            - { name: tun, mountPath: /dev/net/tun }
      volumes:
        - { name: scratch, emptyDir: { medium: Memory } }
        - { name: control-socket, hostPath: { path: /run/atoll, type: DirectoryOrCreate } }
        - { name: tun, hostPath: { path: /dev/net/tun, type: CharDevice } }
{{- end }}
