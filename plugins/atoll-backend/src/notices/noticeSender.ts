import { hashOf } from '@atoll/kube';
import { AuthService, DiscoveryService } from '@backstage/backend-plugin-api';
import { SendNotice } from './Notices';

const TIMEOUT_MS = 10_000;

const people = (refs: string[]) => [...new Set(refs)].filter(ref => /^(user|group):/.test(ref));

/** It calls the notifications plugin's API, so that a portal without that plugin needs none of its packages. */
export function noticeSender(
  { auth, discovery }: { auth: AuthService; discovery: DiscoveryService },
  { admins, mounted }: { admins: string[]; mounted: (link: string) => string },
): SendNotice {
  return async ({ to, title, description, link, severity }, scope) => {
    const entityRef = people(people(to).length ? to : admins);
    if (!entityRef.length) return;
    const { token } = await auth.getPluginRequestToken({
      onBehalfOf: await auth.getOwnServiceCredentials(),
      targetPluginId: 'notifications',
    });
    const payload = { title, description, link: mounted(link), severity, topic: 'atoll' };
    const response = await fetch(await discovery.getBaseUrl('notifications'), {
      method: 'POST',
      headers: { 'content-type': 'application/json', authorization: `Bearer ${token}` },
      body: JSON.stringify({
        recipients: { type: 'entity', entityRef },
        // Two replicas may both send it. Under one scope, people get it once.
        payload: { ...payload, scope: hashOf(scope, 32) },
      }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    // That is the answer of a portal without the plugin.
    if (!response.ok && response.status !== 404)
      throw new Error(`The notifications plugin answered ${response.status}`);
  };
}
