apiVersion: infrastructure.cluster.x-k8s.io/v1
kind: LabClusterTemplate
metadata: { namespace: default, name: kubeadm }
spec: { template: { spec: {} } }
---
apiVersion: infrastructure.cluster.x-k8s.io/v1
kind: LabMachineTemplate
metadata: { namespace: default, name: kubeadm }
spec: { template: { spec: {} } }
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlaneTemplate
metadata: { namespace: default, name: kubeadm }
spec:
  template:
    spec:
      kubeadmConfigSpec:
        clusterConfiguration:
          imageRepository: atoll.local
          etcd: { local: { imageTag: 3.6.5-0 } }
          dns: { imageTag: v1.12.0 }
        initConfiguration:
          nodeRegistration: &node
            kubeletExtraArgs: [{ name: cgroup-driver, value: cgroupfs }]
            # The lab's pause image has another name than the one that kubeadm would pull.
            imagePullPolicy: Never
        joinConfiguration:
          nodeRegistration: *node
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: { namespace: default, name: kubeadm }
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs: [{ name: cgroup-driver, value: cgroupfs }]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: { namespace: default, name: kubeadm }
spec:
  infrastructure:
    templateRef:
      { apiVersion: infrastructure.cluster.x-k8s.io/v1, kind: LabClusterTemplate, name: kubeadm }
  controlPlane:
    templateRef:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlaneTemplate
      name: kubeadm
    machineInfrastructure: &machine
      templateRef:
        { apiVersion: infrastructure.cluster.x-k8s.io/v1, kind: LabMachineTemplate, name: kubeadm }
  workers:
    machineDeployments:
      - class: default
        infrastructure: *machine
        bootstrap:
          templateRef:
            apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
            kind: KubeadmConfigTemplate
            name: kubeadm
