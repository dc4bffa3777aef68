import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { withConfirmation, yesOption } from '../input/withConfirmation';

interface Options {
  owner?: string;
  registry?: string;
  pullSecret?: string[];
  replace?: boolean;
  yes?: boolean;
  revoke?: boolean;
}

export const registerCommand = new Command('register')
  .description('Prints the command that makes a cluster dial the hub')
  .argument('<name>')
  .option('--owner <ref>', 'such as group:default/platform')
  .option('--registry <host>', "where the cluster gets Atoll's images")
  .option('--pull-secret <name...>', 'a Secret for that registry')
  .option('--replace', 'it was rebuilt, and takes the place of the cluster of that name')
  .addOption(yesOption())
  .option('--revoke', 'end its unused command instead')
  .action(async (name: string, { owner, registry, pullSecret, replace, yes, revoke }: Options) => {
    const hub = connectToHub();
    if (revoke) {
      await hub.act(clusterKind, { name }, 'revoke-join');
      return console.log(`The join command of cluster/${name} is revoked`);
    }
    const images = (registry ?? pullSecret) ? { registry, pullSecrets: pullSecret } : undefined;
    const { command, resource } = await withConfirmation({ yes }, confirm =>
      hub.registerCluster({ name, owner, images, replace }, { confirm }),
    );
    // Standard output has the command alone, so that it can be piped to a shell.
    console.error(
      `Run this as a cluster-admin of ${name}. It works once, until ${resource.status.registration?.expiresAt}.\n`,
    );
    console.log(command);
  });
