import { recoveryKind } from '@atoll/backstage-plugin-atoll-common';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { waitUntilGone } from '../hub/waiting';

export const resumeCommand = new Command('resume')
  .description('Lets the hub write to clusters again, after its database was restored')
  .action(async () => {
    const hub = connectToHub();
    const [recovery] = await hub.list(recoveryKind);
    if (!recovery) return console.log('The hub holds nothing back');
    await waitUntilGone(
      hub,
      recoveryKind,
      await hub.act(recoveryKind, recovery.metadata, 'resume'),
      60,
    );
    console.log('The hub writes again');
  });
