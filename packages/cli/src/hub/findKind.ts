import { AtollClient, KindSummary, ResourceName } from '@atoll/backstage-plugin-atoll-common';

export async function findKind(hub: AtollClient, word: string): Promise<KindSummary> {
  const kinds = await hub.kinds();
  const wanted = word.toLowerCase();
  const found = kinds.find(({ kind, plural }) => [kind.toLowerCase(), plural].includes(wanted));
  if (found) return found;
  const known = kinds.map(({ kind }) => kind.toLowerCase()).sort();
  throw new Error(`The hub has no kind "${word}". It has: ${known.join(', ')}`);
}

export function nameIn(kind: KindSummary, name: string, project?: string): ResourceName {
  if (kind.scope === 'hub') return { name };
  if (!project) throw new Error(`Say which project this ${kind.kind} is in, with -p PROJECT`);
  return { name, project };
}
