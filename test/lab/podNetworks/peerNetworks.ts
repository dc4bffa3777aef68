import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Manifest } from '@atoll/kube';
import { parseAllDocuments } from 'yaml';
import { idleDaemonSet } from './idleDaemonSet';
import { NodeSetting, PodNetwork } from './PodNetwork';

/** A file of another project, from the folder that `ATOLL_PEERS` names. */
export function peerFile(name: string): string {
  const folder = process.env.ATOLL_PEERS;
  if (!folder) throw new Error(`This needs ${name}. Set ATOLL_PEERS to the folder that holds it`);
  const path = resolve(join(folder, name));
  if (!existsSync(path)) throw new Error(`ATOLL_PEERS names ${folder}, which has no ${name}`);
  return path;
}

/** The script gets its settings from the environment, so none is quoted into it. */
const script = (env: Record<string, string>, lines: string[]) => [
  ...['env', ...Object.entries(env).map(entry => entry.join('='))],
  ...['sh', '-ec', lines.join('\n')],
];

const flanneld = ({ cluster, node, kubeconfigPath }: NodeSetting) =>
  script(
    {
      PROGRAM: peerFile('flanneld'),
      NODE_NAME: node.name,
      KUBECONFIG: kubeconfigPath,
      NETWORK: JSON.stringify({ Network: cluster.podCidr, Backend: { Type: 'vxlan' } }),
    },
    [
      'printf %s "$NETWORK" > /run/net-conf.json',
      'exec "$PROGRAM" --ip-masq --kube-subnet-mgr --kubeconfig-file="$KUBECONFIG" --net-config-path=/run/net-conf.json',
    ],
  );

/** The steps of a calico-node container. */
const calicoNode = ({ node, kubeconfigPath }: NodeSetting, env: Record<string, string>) =>
  script(
    {
      ...{ PROGRAM: peerFile('calico'), KUBECONFIG: kubeconfigPath, DATASTORE_TYPE: 'kubernetes' },
      ...{ NODENAME: node.name, FELIX_FELIXHOSTNAME: node.name, WAIT_FOR_DATASTORE: 'true' },
      FELIX_DEFAULTENDPOINTTOHOSTACTION: 'ACCEPT',
      FELIX_IPV6SUPPORT: 'false',
      FELIX_USAGEREPORTINGENABLED: 'false',
      FELIX_XDPENABLED: 'false',
      ...env,
    },
    [
      'mkdir -p /var/lib/calico /var/log/calico /run/calico',
      '"$PROGRAM" component node startup',
      '"$PROGRAM" component node allocate-tunnel-addrs --run-once',
      // A pod starts after the kubelet, by whose chain Felix tells which iptables the node uses.
      'until iptables -t mangle -S KUBE-IPTABLES-HINT >/dev/null 2>&1; do sleep 0.1; done',
      // Felix ends when its configuration changes, and expects to be started again.
      'while :; do "$PROGRAM" component felix || [ $? = 129 ]; done',
    ],
  );

const calicoPlugin = ({ node, kubeconfigPath }: NodeSetting, ipam: object) => ({
  ...{ type: 'calico', datastore_type: 'kubernetes', nodename: node.name, ipam },
  policy: { type: 'k8s' },
  kubernetes: { kubeconfig: kubeconfigPath },
});

export const calico: PodNetwork = {
  definitions: async () =>
    parseAllDocuments(await readFile(peerFile('calico-crds.yaml'), 'utf8')).flatMap(
      document => (document.toJS() as Manifest | null) ?? [],
    ),
  programs: () => ({ calico: peerFile('calico'), 'calico-ipam': peerFile('calico') }),
  plugin: setting => calicoPlugin(setting, { type: 'calico-ipam' }),
  daemons: setting => [
    calicoNode(setting, {
      IP: 'autodetect',
      CALICO_NETWORKING_BACKEND: 'vxlan',
      CALICO_IPV4POOL_CIDR: setting.cluster.podCidr,
      CALICO_IPV4POOL_IPIP: 'Never',
      CALICO_IPV4POOL_VXLAN: 'Always',
    }),
  ],
};

export const flannel: PodNetwork = {
  programs: () => ({ flannel: peerFile('flannel') }),
  plugin: () => ({ type: 'flannel', delegate: { hairpinMode: true, isDefaultGateway: true } }),
  daemons: setting => [flanneld(setting)],
};

/** Calico's policy on flannel's network. */
export const canal: PodNetwork = {
  ...calico,
  objects: () => [idleDaemonSet('canal')],
  plugin: setting => calicoPlugin(setting, { type: 'host-local', subnet: 'usePodCidr' }),
  daemons: setting => [
    flanneld(setting),
    calicoNode(setting, { IP: '', CALICO_NETWORKING_BACKEND: 'none', USE_POD_CIDR: 'true' }),
  ],
};

export const kindnet: PodNetwork = {
  name: 'kindnet',
  programs: () => ({ 'cni-kindnet': peerFile('cni-kindnet') }),
  // Its daemon and its plugin both go by /etc/cni, and the host's /etc must stay as it is.
  bootCommands: ({ cniConfigDir }) => [
    ['cp', '--archive', '/etc', '/run/etc'],
    ['mount', '--bind', '/run/etc', '/etc'],
    ['mkdir', '--parents', '/etc/cni/net.d'],
    ['mount', '--bind', cniConfigDir, '/etc/cni/net.d'],
  ],
  daemons: ({ cluster, node, address, apiAddress, caPath }) => [
    script(
      {
        ...{ PROGRAM: peerFile('kindnetd'), NODE: node.name, HOST_IP: address, POD_IP: address },
        ...{ KUBERNETES_SERVICE_HOST: apiAddress, KUBERNETES_SERVICE_PORT: `${cluster.apiPort}` },
        ...{ ACCOUNT: '/run/secrets/kubernetes.io/serviceaccount', CA: caPath },
      },
      [
        'install -D "$CA" "$ACCOUNT/ca.crt"',
        `kubectl config view --raw --output='jsonpath={.users[0].user.token}' > "$ACCOUNT/token"`,
        // Its policies and its fast path need parts of netfilter that not every kernel has.
        'exec "$PROGRAM" --hostname-override="$NODE" --disable-nri --network-policy=false --fastpath-threshold=0',
      ],
    ),
  ],
};
