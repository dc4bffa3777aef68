import { clusterKind, clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';

export const rotateCommand = new Command('rotate')
  .description("Replaces Atoll's token on a cluster, and ends the old one")
  .argument('<name>', 'a cluster, or with --set a cluster set')
  .option('--set', "replace the broker tokens of a cluster set's members instead")
  .action(async (name: string, { set }: { set?: boolean }) => {
    if (set) {
      await connectToHub().act(clusterSetKind, { name }, 'rotate');
      console.log(`clusterset/${name}: each member's old token ends once it has its new one`);
    } else {
      await connectToHub().act(clusterKind, { name }, 'rotate');
      console.log(`cluster/${name} has a new token`);
    }
  });
