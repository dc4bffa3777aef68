apiVersion: v1
kind: ConfigMap
metadata: { namespace: kube-system, name: rke2-coredns-rke2-coredns }
data:
  Corefile: |
    {{- range $line, $rest := .Values.extraConfig }}
    {{ $line }} {{ $rest.parameters }}
    {{- end }}
    .:{{ .Values.port }} {
        whoami
    }
