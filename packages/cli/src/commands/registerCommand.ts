import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';

export const registerCommand = new Command('register')
  .description('Prints the command that makes a cluster dial the hub')
  .argument('<name>')
  .option('--owner <ref>', 'such as group:default/platform')
  .option('--revoke', 'end its unused command instead')
  .action(async (name: string, { owner, revoke }: { owner?: string; revoke?: boolean }) => {
    const hub = connectToHub();
    if (revoke) {
      await hub.act(clusterKind, { name }, 'revoke-join');
      return console.log(`The join command of cluster/${name} is revoked`);
    }
    const { command, resource } = await hub.registerCluster({ name, owner });
    // Standard output holds the command alone, so that it can be piped to a shell.
    console.error(
      `Run this as a cluster-admin of ${name}. It works once, until ${resource.status.registration?.expiresAt}.\n`,
    );
    console.log(command);
  });
