import { removeAddresses } from '../kernel/addresses';
import { LOOP } from '../kernel/layout';
import { linkNamed, Network, readNetwork } from '../kernel/readNetwork';
import { runBatch } from '../kernel/run';

const ENDS = [LOOP.podEnd, LOOP.nodeEnd];
// Without ARP a device sends to its own hardware address, so both ends have the same.
const HARDWARE_ADDRESS = '02:a7:ff:ff:ff:ff';

/** Makes the pair of devices through which the node's probes come back in as a pod's packets would. */
export async function ensureLoop(before: Network): Promise<Network> {
  const links = ENDS.map(name => linkNamed(before, name));
  const isSound = links.every(
    link =>
      link?.address === HARDWARE_ADDRESS &&
      ['UP', 'NOARP'].every(flag => link.flags.includes(flag)),
  );
  if (!isSound) {
    await runBatch('ip', [
      ...(links.some(Boolean)
        ? []
        : [['link', 'add', LOOP.podEnd, 'type', 'veth', 'peer', 'name', LOOP.nodeEnd]]),
      ...ENDS.map(name => [
        'link',
        'set',
        'dev',
        name,
        'address',
        HARDWARE_ADDRESS,
        'arp',
        'off',
        'up',
      ]),
    ]);
  }
  return removeAddresses(isSound ? before : await readNetwork(), ...ENDS);
}
