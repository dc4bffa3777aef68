import { CHANGES_CHANNEL } from '@atoll/backstage-plugin-atoll-common';
import { SignalsService } from '@backstage/plugin-signals-node';
import { throttle } from 'lodash';
import { Store } from '../store/Store';

const AT_MOST_EVERY_MS = 250;

/** Each replica signals every change, since its signals may reach only its own browsers. */
export function signalChanges(
  { cache }: Store,
  signals: SignalsService,
  stopping: AbortSignal,
): void {
  const signal = throttle(() => {
    // A page that misses a signal finds that out, and goes back to waiting on the feed.
    signals
      .publish({ recipients: { type: 'broadcast' }, channel: CHANGES_CHANNEL, message: {} })
      .catch(() => {});
  }, AT_MOST_EVERY_MS);
  cache.events.on('advance', signal);
  stopping.addEventListener('abort', () => {
    cache.events.off('advance', signal);
    signal.cancel();
  });
}
