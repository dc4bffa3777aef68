import {
  historyCells,
  HistoryEntry,
  historyQuerySchema,
  Page,
  pageOf,
  parseInput,
  projectKind,
  roleIn,
} from '@atoll/backstage-plugin-atoll-common';
import { NotAllowedError } from '@backstage/errors';
import { Access, Policy } from '../access/Access';
import { KindRegistry } from '../kinds/KindRegistry';
import { Store } from '../store/Store';
import { readHistory } from './readHistory';

interface HistoryParts {
  store: Store;
  registry: KindRegistry;
}

/** Its members see no refusals, and nothing of an earlier project of that name. */
async function projectHistory({ store, registry }: HistoryParts, access: Access, name: string) {
  const { caller } = access;
  const project = await store.get(projectKind, { name });
  if (!caller.platformRole && !roleIn(caller, name))
    throw new NotAllowedError(`${caller.ref} has no role in a project "${name}"`);
  const kinds = registry.all().filter(({ kind }) => kind.scope === 'project');
  const lists = await Promise.all([
    readHistory(store, { kind: projectKind.kind, project: '', name }),
    // What Atoll writes for itself would crowd people's changes out.
    ...kinds
      .filter(each => !each.writtenByAtoll)
      .map(({ kind: { kind } }) => readHistory(store, { kind, project: name })),
  ]);
  const since = project?.metadata.creationTimestamp ?? '';
  return lists
    .flat()
    .filter(entry => caller.platformRole ?? (entry.revision && entry.time >= since))
    .sort((a, b) => b.time.localeCompare(a.time) || (b.revision ?? 0) - (a.revision ?? 0));
}

/** The history of the hub or of one project, with what has been deleted. */
export async function hubHistory(
  parts: HistoryParts,
  access: Access,
  given: unknown,
): Promise<Page<HistoryEntry>> {
  const { project, ...query } = parseInput(historyQuerySchema, given);
  if (!project && !access.caller.platformRole) {
    throw new NotAllowedError(
      'Only platform admins and auditors may read the history of the whole hub',
    );
  }
  const policies = new Map<string, Policy>();
  for (const { kind } of parts.registry.all())
    policies.set(kind.kind, await access.policy(kind, 'read'));
  const entries = await (project
    ? projectHistory(parts, access, project)
    : readHistory(parts.store, {}));
  return pageOf(
    entries.filter(entry => !policies.get(entry.kind)?.(entry.after ?? entry.before)),
    entry => ({
      ...historyCells(entry),
      ...{ kind: entry.kind || undefined, name: entry.name, project: entry.project },
    }),
    query,
  );
}
