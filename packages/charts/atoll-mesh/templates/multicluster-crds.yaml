{{- /*
These are not in crds/, which Helm 4 applies over a CRD that the cluster has already.
Here each is left out unless it is missing or this release made it.
*/}}
{{- range $kind := list "ServiceExport" "ServiceImport" }}
{{- $name := printf "%ss.multicluster.x-k8s.io" (lower $kind) }}
{{- $live := lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" $name }}
{{- $madeBy := dig "metadata" "annotations" "meta.helm.sh/release-name" "" $live }}
{{- if or (not $live) (eq $madeBy $.Release.Name) }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {{ $name }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: multicluster.x-k8s.io
  scope: Namespaced
  names:
    kind: {{ $kind }}
    plural: {{ lower $kind }}s
  versions:
    {{- range $version := list "v1alpha1" "v1beta1" }}
    - name: {{ $version }}
      served: true
      storage: {{ eq $version "v1beta1" }}
      subresources: { status: {} }
      {{- include (printf "atoll-mesh.%s" $kind) $ | nindent 6 }}
    {{- end }}
{{- end }}
{{- end }}
