import { clusterKind, clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';

export const rotateCommand = new Command('rotate')
  .description("Replaces Atoll's token on a cluster, and ends the old one")
  .argument('<name>', 'a cluster, or with --set or --keys a cluster set')
  .option('--set', "replace the broker tokens of a cluster set's members instead")
  .option('--keys', 'make the gateways of a cluster set replace their keys instead')
  .action(async (name: string, { set, keys }: { set?: boolean; keys?: boolean }) => {
    if (keys) {
      await connectToHub().act(clusterSetKind, { name }, 'rotate-keys');
      console.log(`clusterset/${name}: its gateways make new keys, the standbys first`);
    } else if (set) {
      await connectToHub().act(clusterSetKind, { name }, 'rotate');
      console.log(`clusterset/${name}: each member's old token ends once it has its new one`);
    } else {
      await connectToHub().act(clusterKind, { name }, 'rotate');
      console.log(`cluster/${name} has a new token`);
    }
  });
