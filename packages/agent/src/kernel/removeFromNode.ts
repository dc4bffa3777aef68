import { NftTable } from './NftTable';
import { linkNamed, readNetwork } from './readNetwork';
import { routingCommands } from './routingCommands';
import { runBatch } from './run';

/** Takes one agent's share out of the node's network. The filters stay until no route needs them. */
export async function removeFromNode(
  share: {
    tables: number[];
    devices: string[];
    nftTables: string[];
  },
  tries = 3,
): Promise<void> {
  const network = await readNetwork();
  await runBatch('ip', [
    ...share.tables.flatMap(id => routingCommands({ id, routes: [], rules: [] }, network)),
    ...share.devices.filter(name => linkNamed(network, name)).map(name => ['link', 'delete', name]),
  ]).catch(async (error: unknown) => {
    // A daemon that ends meanwhile takes its own device, routes and rule away.
    if (tries === 1) throw error;
    await removeFromNode({ ...share, nftTables: [] }, tries - 1);
  });
  for (const name of share.nftTables) await new NftTable(name).remove();
}
