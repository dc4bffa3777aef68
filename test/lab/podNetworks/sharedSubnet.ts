import { addressAt } from '@atoll/broker';
import { prefixLength } from '../network/cidr';
import { hostLocal, masquerade } from './bridge';
import { idleDaemonSet } from './idleDaemonSet';
import { PodNetwork } from './PodNetwork';

const INTERFACE_TABLE = '2';

/**
 * An imitation of a cloud's VPC network: pods take addresses from their nodes' subnet, and only the
 * pods themselves say where they are. Like EKS, the cluster names no pod range.
 */
export const sharedSubnet: PodNetwork = {
  sharesSubnet: true,
  objects: () => [idleDaemonSet('aws-node')],
  plugin: ({ cluster, node: { podCidr } }) => ({
    type: 'ptp',
    ipam: hostLocal({
      subnet: cluster.podCidr,
      gateway: addressAt(podCidr, 1),
      rangeStart: addressAt(podCidr, 10),
      rangeEnd: addressAt(podCidr, 250),
    }),
  }),
  bootCommands: ({ cluster, node, address, labAddress, labSubnet, hostAddress }) => [
    ['ip', 'address', 'add', `${address}/${prefixLength(cluster.podCidr)}`, 'dev', 'eth0'],
    // Only the host, which has no route to the subnet, sees the node at its address in the lab.
    ['ip', 'route', 'replace', labSubnet, 'dev', 'eth0', 'src', address],
    ['ip', 'route', 'add', hostAddress, 'dev', 'eth0', 'src', labAddress],
    masquerade(node.podCidr, cluster.podCidr),
    // As with Cilium on a cloud's interfaces, an early rule sends pods' packets out by their own.
    ['ip', 'rule', 'add', 'priority', '111', 'from', node.podCidr, 'table', INTERFACE_TABLE],
    ...[
      ['default', 'via', addressAt(labSubnet, 2)],
      ['throw', labSubnet],
      ['throw', cluster.podCidr],
    ].map(route => ['ip', 'route', 'add', ...route, 'table', INTERFACE_TABLE]),
  ],
  routedRange: node => node.podCidr,
};
