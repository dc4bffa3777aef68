import { isKubeError, KubeClient } from '@atoll/kube';
import { HUB_ACCOUNT_PATH } from '@atoll/onboarding';
import { RunRow } from '../store/rows';

/** On Atoll's account, so that it leaves the cluster with that. */
const ANNOTATION = 'atoll.dev/seen-revision';

export interface RevisionMark {
  /** The first run of the database that wrote it. */
  hub: string;
  run: string;
  revision: number;
}

function unlessGone(error: unknown): undefined {
  if (isKubeError(error, 404)) return undefined;
  throw error;
}

export async function readMark(client: KubeClient): Promise<RevisionMark | undefined> {
  const account = await client
    .request<{ metadata: { annotations?: Record<string, string> } }>('GET', HUB_ACCOUNT_PATH)
    .catch(unlessGone);
  const [, hub, run, revision] =
    /^(\S+) (\S+) (\d{1,15})$/.exec(account?.metadata.annotations?.[ANNOTATION] ?? '') ?? [];
  return hub && run ? { hub, run, revision: Number(revision) } : undefined;
}

export async function writeMark(
  client: KubeClient,
  { hub, run, revision }: RevisionMark,
): Promise<void> {
  await client
    .request('PATCH', HUB_ACCOUNT_PATH, {
      headers: { 'content-type': 'application/merge-patch+json' },
      body: { metadata: { annotations: { [ANNOTATION]: `${hub} ${run} ${revision}` } } },
    })
    .catch(unlessGone);
}

/** Why the mark is not from this database's past. `end` is the last revision of its run, if the database knows that. */
export function judgeMark(
  { hub, revision }: RevisionMark,
  { first, end }: { first?: RunRow; end?: number },
) {
  if (hub !== first?.name) return 'OtherDatabase';
  return end === undefined || revision > end ? 'LaterRevision' : undefined;
}
