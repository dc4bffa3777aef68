apiVersion: atoll.dev/v1alpha1
kind: ExtensionRollout
metadata: { name: flannel }
spec:
  extension: flannel
  namespace: kube-flannel
  selector:
    matchLabels: { cni: flannel }
  clusterValues:
    podCidr: '{podCidr}'
