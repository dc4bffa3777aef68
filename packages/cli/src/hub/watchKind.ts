import { setTimeout as delay } from 'node:timers/promises';
import { AtollApiError, AtollClient, KindSummary } from '@atoll/backstage-plugin-atoll-common';
import { messageOf } from '@atoll/kube';

const WAIT_SECONDS = 25;
const RETRY_MS = 2_000;

/** Calls `look` now, and after each change of the kind. It outlasts a restart of the hub. */
export async function watchKind(
  hub: AtollClient,
  { kind }: KindSummary,
  look: () => Promise<void>,
): Promise<never> {
  let since: number | undefined = (await hub.changes({})).revision;
  await look();
  for (;;) {
    try {
      const page = await hub.changes({ since, waitSeconds: WAIT_SECONDS });
      if (since === undefined || page.items.some(change => change.kind === kind)) await look();
      since = page.revision;
    } catch (error) {
      if (error instanceof AtollApiError && [401, 403].includes(error.status)) throw error;
      if (since !== undefined) console.error(`warning: ${messageOf(error)}. Trying again`);
      since = undefined;
      await delay(RETRY_MS);
    }
  }
}
