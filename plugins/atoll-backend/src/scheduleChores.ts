import { SchedulerService } from '@backstage/backend-plugin-api';
import { importOwnCluster } from './clusters/onboarding/importOwnCluster';
import { OnboardingParts } from './clusters/onboarding/onboardCluster';
import { SecretStore } from './credentials/SecretStore';
import { trimHistory } from './history/trimHistory';
import { ShardLeases } from './shards/ShardLeases';
import { shardOf } from './shards/shardOf';

const HOURLY = { frequency: { hours: 1 }, timeout: { minutes: 30 } };

/** The chart lends its rights again at each upgrade. */
const OWN_CLUSTER_RECHECK_MS = 60_000;

interface ChoreParts extends OnboardingParts {
  secrets: SecretStore;
  leases: ShardLeases;
  historyRetentionMs?: number;
}

/** Each runs on every replica, since a task for all of them would write to the database at each turn. */
export async function scheduleChores(
  scheduler: SchedulerService,
  parts: ChoreParts,
  signal: AbortSignal,
) {
  const { store, secrets, leases, historyRetentionMs, config } = parts;
  const local = { scope: 'local', signal } as const;
  await scheduler.scheduleTask({
    ...local,
    ...HOURLY,
    id: 'tidy-secrets',
    fn: () => secrets.tidy(),
  });
  if (historyRetentionMs) {
    const fn = () => trimHistory(store, historyRetentionMs);
    await scheduler.scheduleTask({ ...local, ...HOURLY, id: 'trim-history', fn });
  }

  const name = config.ownClusterName;
  if (!name) return;
  let dueAt = 0;
  await scheduler.scheduleTask({
    ...{ ...local, id: 'import-own-cluster', frequency: { seconds: 2 }, timeout: { minutes: 5 } },
    async fn() {
      if (Date.now() < dueAt) return;
      // Two replicas that both made an account would end each other's token.
      await leases.use(shardOf(name), async () => {
        await importOwnCluster(parts, name);
        dueAt = Date.now() + OWN_CLUSTER_RECHECK_MS;
      });
    },
  });
}
