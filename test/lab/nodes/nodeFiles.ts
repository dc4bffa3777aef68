import { join } from 'node:path';
import { addressAt } from '@atoll/broker';
import { podNetworks } from '../podNetworks/podNetworks';
import { ClusterPlan, NodePlan } from '../state/LabState';

export interface NodeSettings {
  cluster: ClusterPlan;
  node: NodePlan;
  configDir: string;
  caPath: string;
  kubeconfigPath: string;
  pauseImage: string;
  cniPluginDir: string;
  cniConfigDir: string;
  snapshotter: string;
}

export function dnsAddress(cluster: ClusterPlan): string {
  return addressAt(cluster.serviceCidr, 10);
}

export function kubeProxyConfig(cluster: ClusterPlan) {
  return {
    apiVersion: 'kubeproxy.config.k8s.io/v1alpha1',
    kind: 'KubeProxyConfiguration',
    mode: cluster.kubeProxy,
    clusterCIDR: podNetworks[cluster.network].sharesSubnet ? '' : cluster.podCidr,
    // The size of the conntrack table is host-wide.
    conntrack: { maxPerCore: 0 },
  };
}

/** A node's configuration files, by name. */
export function nodeFiles(settings: NodeSettings): Record<string, string> {
  const { cluster, node, kubeconfigPath } = settings;
  return {
    'containerd.toml': containerdConfig(settings),
    'kubelet.yaml': JSON.stringify(kubeletConfig(settings)),
    'kube-proxy.yaml': JSON.stringify({
      ...kubeProxyConfig(cluster),
      hostnameOverride: node.name,
      clientConnection: { kubeconfig: kubeconfigPath },
    }),
    'resolv.conf': 'nameserver 127.0.0.1\n',
  };
}

export function containerdConfig({
  cniConfigDir,
  pauseImage,
  cniPluginDir,
  snapshotter,
}: Pick<NodeSettings, 'cniConfigDir' | 'pauseImage' | 'cniPluginDir' | 'snapshotter'>) {
  return `version = 2
# The opt plugin would write to the host's /opt.
disabled_plugins = ["io.containerd.internal.v1.opt"]

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = ${JSON.stringify(pauseImage)}
restrict_oom_score_adj = true
# It would load a profile into the host's kernel.
disable_apparmor = true

[plugins."io.containerd.grpc.v1.cri".containerd]
snapshotter = ${JSON.stringify(snapshotter)}

[plugins."io.containerd.grpc.v1.cri".cni]
bin_dir = ${JSON.stringify(cniPluginDir)}
conf_dir = ${JSON.stringify(cniConfigDir)}
`;
}

/** What every kubelet of the lab needs: the host's cgroups, swap and disk are not its to manage. */
export const GUEST_KUBELET = {
  apiVersion: 'kubelet.config.k8s.io/v1beta1',
  kind: 'KubeletConfiguration',
  cgroupsPerQOS: false,
  enforceNodeAllocatable: [],
  failSwapOn: false,
  evictionHard: { 'memory.available': '50Mi' },
  imageGCHighThresholdPercent: 100,
  localStorageCapacityIsolation: false,
  // By default, an edited ConfigMap takes over a minute to reach a pod.
  syncFrequency: '3s',
};

function kubeletConfig({ cluster, configDir, caPath }: NodeSettings) {
  return {
    ...GUEST_KUBELET,
    authentication: {
      anonymous: { enabled: false },
      webhook: { enabled: false },
      x509: { clientCAFile: caPath },
    },
    authorization: { mode: 'AlwaysAllow' },
    containerRuntimeEndpoint: 'unix:///run/containerd/containerd.sock',
    clusterDNS: [dnsAddress(cluster)],
    clusterDomain: 'cluster.local',
    resolvConf: join(configDir, 'resolv.conf'),
    volumePluginDir: '/var/lib/kubelet/volume-plugins',
    cgroupDriver: 'cgroupfs',
  };
}
