import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';

export const rotateCommand = new Command('rotate')
  .description("Replaces Atoll's token on a cluster, and ends the old one")
  .argument('<cluster>')
  .action(async (name: string) => {
    await connectToHub().act(clusterKind, { name }, 'rotate');
    console.log(`cluster/${name} has a new token`);
  });
