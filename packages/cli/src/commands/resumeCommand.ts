import { recoveryKind } from '@atoll/backstage-plugin-atoll-common';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { waitUntilGone } from '../hub/waiting';

export const resumeCommand = new Command('resume')
  .description('Lets the hub write to clusters again, after its database was restored')
  .action(async () => {
    const hub = connectToHub();
    if ((await hub.me()).platformRole !== 'admin')
      throw new Error('Only platform admins may resume');
    const [recovery] = await hub.list(recoveryKind);
    if (!recovery) return console.log('The hub holds nothing back');
    await waitUntilGone(
      hub,
      recoveryKind,
      await hub.act(recoveryKind, recovery.metadata, 'resume'),
      60,
    );
    console.log('The hub writes again');
    const kept = recovery.status.differences?.filter(each => each.onResume === 'Stays') ?? [];
    for (const { cluster, what } of kept) console.log(`Stays on ${cluster}: ${what}`);
  });
