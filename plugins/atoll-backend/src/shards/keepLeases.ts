import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@atoll/kube';
import { LoggerService } from '@backstage/backend-plugin-api';
import { ShardLeases } from './ShardLeases';
import { SHARDS } from './shardOf';

const BEAT_MS = 250;

/** Runs the rounds until `stopping` aborts. A replica that is alone by design needs none after it has all. */
export async function keepLeases(
  leases: ShardLeases,
  logger: LoggerService,
  stopping: AbortSignal,
) {
  // A round may hang for longer than the term.
  const timer = setInterval(() => leases.checkTerm(), BEAT_MS);
  let hasFailed = false;
  let count = 0;
  while (!stopping.aborted) {
    try {
      if (!leases.isSettled) await leases.round();
      hasFailed = false;
    } catch (error) {
      if (!hasFailed) logger.warn(`This replica cannot renew its leases: ${messageOf(error)}`);
      hasFailed = true;
    }
    if (leases.count !== count)
      logger.info(`This replica holds ${(count = leases.count)} of ${SHARDS} shards`);
    await delay(BEAT_MS, undefined, { signal: stopping }).catch(() => {});
  }
  clearInterval(timer);
}
