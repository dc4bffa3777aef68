import { addressAt } from '@atoll/broker';
import { prefixLength } from '../network/cidr';
import { PodNetwork } from './PodNetwork';

const DEVICE = 'cni0';

export const hostLocal = (range: object) => ({
  type: 'host-local',
  ranges: [[range]],
  routes: [{ dst: '0.0.0.0/0' }],
  dataDir: '/run/cni-addresses',
});

export const masquerade = (from: string, exceptTo: string) => [
  ...['iptables', '--table', 'nat', '--append', 'POSTROUTING'],
  ...['--source', from, '!', '--destination', exceptTo, '--jump', 'MASQUERADE'],
];

/** What a CNI does in its host-gateway mode: direct routes inside, masquerade to the outside. */
export const bridge: PodNetwork = {
  name: 'bridge',
  plugin: ({ node }) => ({
    ...{ type: 'bridge', bridge: DEVICE, isGateway: true, hairpinMode: true },
    ipam: hostLocal({ subnet: node.podCidr }),
  }),
  bootCommands: ({ cluster, node: { podCidr } }) => [
    ['ip', 'link', 'add', DEVICE, 'address', '02:a7:00:00:01:01', 'up', 'type', 'bridge'],
    ['ip', 'address', 'add', `${addressAt(podCidr, 1)}/${prefixLength(podCidr)}`, 'dev', DEVICE],
    masquerade(podCidr, cluster.podCidr),
  ],
  routedRange: node => node.podCidr,
};
