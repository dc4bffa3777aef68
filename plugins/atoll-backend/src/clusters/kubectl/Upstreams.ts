import { DialAgent, KubeClient } from '@atoll/kube';

const CHECKED_USER = 'atoll:impersonation-check';
const CHECK_EVERY_MS = 300_000;

/** Something in front of a cluster may drop the headers, and the call would then be Atoll's own. */
async function checkImpersonation(client: KubeClient): Promise<void> {
  const apiVersion = 'authentication.k8s.io/v1';
  const { status } = await client.request<{ status?: { userInfo?: { username?: string } } }>(
    'POST',
    `/apis/${apiVersion}/selfsubjectreviews`,
    {
      headers: { 'impersonate-user': CHECKED_USER },
      body: { apiVersion, kind: 'SelfSubjectReview' },
    },
  );
  if (status?.userInfo?.username !== CHECKED_USER)
    throw new Error('Something in front of its API server drops impersonation');
}

/** Connections for people's calls. Atoll's own work shares none of them. */
export class Upstreams {
  readonly #known = new WeakMap<
    KubeClient,
    { agent: DialAgent; checked: Promise<void>; until: number }
  >();

  async agentFor(client: KubeClient): Promise<DialAgent> {
    const last = this.#known.get(client);
    const known =
      last && last.until > Date.now()
        ? last
        : {
            agent: last?.agent ?? new DialAgent(client.connection),
            checked: checkImpersonation(client),
            until: Date.now() + CHECK_EVERY_MS,
          };
    this.#known.set(client, known);
    await known.checked.catch((error: unknown) => {
      known.until = 0;
      throw error;
    });
    return known.agent;
  }
}
