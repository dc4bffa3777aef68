import { once } from 'node:events';
import { recoveryKind } from '@atoll/backstage-plugin-atoll-common';
import { LoggerService } from '@backstage/backend-plugin-api';
import { Hub } from '../Hub';
import { ResourceChange } from '../store/ResourceCache';
import { LeaderLock } from './LeaderLock';
import { ReconcileLoop } from './ReconcileLoop';

/** Runs a fresh loop for as long as this replica leads. It resolves once the hub has stopped. */
export function leadWhenElected(
  hub: Hub,
  logger: LoggerService,
  stopping: AbortSignal,
  startLoop: () => ReconcileLoop,
): Promise<void> {
  const { events } = hub.store.cache;
  return new LeaderLock(hub.store, logger).campaign(stopping, async lost => {
    while (!lost.aborted) {
      await hub.fence.beginRun();
      const outdated = new AbortController();
      const restart = () => outdated.abort();
      // All that a hold has refused is then tried again at once.
      const onChange = ({ before, after }: ResourceChange) =>
        before?.kind === recoveryKind.kind && !after && restart();
      events.on('rewind', restart).on('change', onChange);
      logger.info('This replica reconciles');
      const loop = startLoop();
      hub.metrics.isLeading = true;
      const over = AbortSignal.any([lost, outdated.signal]);
      if (!over.aborted) await once(over, 'abort');
      hub.metrics.isLeading = false;
      events.off('rewind', restart).off('change', onChange);
      hub.helm.interrupt();
      await loop.stop();
    }
  });
}
