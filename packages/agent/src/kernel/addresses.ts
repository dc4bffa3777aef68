import { linkNamed, Network, readNetwork } from './readNetwork';
import { Command, runBatch } from './run';

/**
 * Calico and Cilium may take any device that has an address for the node's own, so ours have none.
 * A device loses its routes with its last address. Returns the network as it is afterwards.
 */
export async function removeAddresses(network: Network, ...devices: string[]): Promise<Network> {
  const addressed = devices.filter(device => linkNamed(network, device)?.addr_info.length);
  if (!addressed.length) return network;
  await runBatch(
    'ip',
    addressed.map(device => ['address', 'flush', 'dev', device]),
  );
  return readNetwork();
}

/** Makes an address the node's own by a route alone, which goes with the device. Two devices may have it. */
export function localAddressCommands(network: Network, device: string, address: string): Command[] {
  const live = network.routes
    .filter(({ table, type, dev }) => table === 'local' && type === 'local' && dev === device)
    .map(route => route.dst);
  const route = (verb: string, to: string) => [
    ...['route', verb, 'local', to, 'dev', device],
    ...['table', 'local', 'protocol', 'kernel'],
  ];
  return [
    ...(live.includes(address) ? [] : [route('append', address)]),
    ...live.filter(each => each !== address).map(each => route('delete', each)),
  ];
}
