import { CHANGES_CHANNEL } from '@atoll/backstage-plugin-atoll-common';
import { EventsService } from '@backstage/plugin-events-node';
import { throttle } from 'lodash';
import { Store } from '../store/Store';

const AT_MOST_EVERY_MS = 250;
/** The signals plugin passes such an event on to browsers. A portal need not have its packages. */
const SIGNAL = {
  topic: 'signals',
  eventPayload: { recipients: { type: 'broadcast' }, channel: CHANGES_CHANNEL, message: {} },
};

/** Each replica signals every change, since its signals may reach only its own browsers. */
export function signalChanges(
  { cache }: Store,
  events: EventsService,
  stopping: AbortSignal,
): void {
  const signal = throttle(() => {
    // A page that misses a signal finds that out, and goes back to waiting on the feed.
    events.publish(SIGNAL).catch(() => {});
  }, AT_MOST_EVERY_MS);
  cache.events.on('advance', signal);
  stopping.addEventListener('abort', () => {
    cache.events.off('advance', signal);
    signal.cancel();
  });
}
