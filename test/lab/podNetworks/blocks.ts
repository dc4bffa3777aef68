import { looseCrd } from '../clusters/looseCrd';
import { NodePlan } from '../state/LabState';
import { hostLocal } from './bridge';
import { PodNetwork } from './PodNetwork';

const CALICO = 'crd.projectcalico.org/v1';

/** Inside a neighbour's `podCIDR`, so that whoever goes by that is wrong. */
function blockOf({ podCidr }: NodePlan): string {
  const [a, b, c] = podCidr.split('.');
  return `${a}.${b}.${Number(c) ^ 1}.64/26`;
}

/**
 * An imitation of Calico's address blocks, with what is hardest in other networks: a masquerade as
 * early and as wide as kindnet's, and a FORWARD policy of DROP that lets only the cluster's own traffic pass.
 */
export const blocks: PodNetwork = {
  name: 'blocks',
  definitions: async () => [looseCrd(CALICO, 'BlockAffinity', 'blockaffinities', 'Cluster')],
  objects: ({ nodes }) =>
    nodes.map(node => ({
      ...{ apiVersion: CALICO, kind: 'BlockAffinity', metadata: { name: node.name } },
      spec: { node: node.name, cidr: blockOf(node), state: 'confirmed', deleted: 'false' },
    })),
  plugin: ({ node }) => ({ type: 'ptp', ipam: hostLocal({ subnet: blockOf(node) }) }),
  bootCommands({ cluster: { podCidr } }) {
    const admit = (match: string) => `iptables --append FORWARD ${match} --jump ACCEPT`.split(' ');
    const rule = `ip daddr != ${podCidr} fib daddr type != local masquerade`;
    return [
      ['nft', `table ip blocks { chain out { type nat hook postrouting priority 90; ${rule}; }; }`],
      ['iptables', '--policy', 'FORWARD', 'DROP'],
      admit(`--source ${podCidr} --destination ${podCidr}`),
      admit(`--source ${podCidr} --out-interface eth0`),
    ];
  },
  routedRange: blockOf,
};
