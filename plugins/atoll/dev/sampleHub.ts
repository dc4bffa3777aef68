import {
  API_PREFIX,
  AtollClient,
  atollKinds,
  Caller,
  cellsOf,
  listQuerySchema,
  pageOf,
  Resource,
} from '@atoll/backstage-plugin-atoll-common';
import sample from './sample.json';

const RESOURCES = sample.items as unknown as Resource[];
const ADMIN: Caller = { ref: 'user:default/admin', refs: [], platformRole: 'admin', projects: [] };
const NOTHING = { items: [], total: 0 };
const VERBS = ['update', 'delete', 'approve', 'reject', 'revoke'];

const refusal = (status: number, message: string) =>
  Response.json(
    { error: { name: 'Error', message }, response: { statusCode: status } },
    { status },
  );

function readResources([plural, name, part, view]: string[], search: URLSearchParams): unknown {
  const kind = atollKinds.find(each => each.plural === plural);
  if (!kind) return undefined;
  const project = search.get('project');
  const all = RESOURCES.filter(
    each => each.kind === kind.kind && (!project || (each.metadata.project ?? project) === project),
  );
  if (!name) {
    const given = { ...Object.fromEntries(search), filter: search.getAll('filter') };
    const query = listQuerySchema.parse({ ...given, facets: search.getAll('facets') });
    const verbs = Object.fromEntries(all.map(each => [each.metadata.uid, VERBS]));
    return { ...pageOf(all, each => cellsOf(kind, each), query), verbs };
  }
  if (part === 'views') return (sample.views as Record<string, unknown>)[`${name}/${view}`];
  if (part) return part === 'verbs' ? { items: VERBS } : NOTHING;
  return all.find(each => each.metadata.name === name);
}

/** A stand-in for the hub, which shows a platform admin what a lab once held, and stores nothing. */
export const sampleHub = new AtollClient({
  baseUrl: async () => location.origin,
  async fetch(address, { method }) {
    if (method !== 'GET') return refusal(400, 'The sample data cannot be changed');
    const { pathname, searchParams } = new URL(address);
    const [route, ...rest] = pathname.slice(API_PREFIX.length + 1).split('/');
    // Nothing ever changes.
    if (searchParams.has('since')) return new Promise(() => {});
    const answers: Record<string, () => unknown> = {
      me: () => (rest.length ? NOTHING : ADMIN),
      kinds: () => ({
        items: atollKinds.map(({ kind, plural, scope }) => ({ kind, plural, scope })),
      }),
      changes: () => ({ ...NOTHING, revision: 1, more: false }),
      history: () => NOTHING,
      resources: () => readResources(rest, searchParams),
    };
    const answer = answers[route ?? '']?.();
    return answer ? Response.json(answer) : refusal(404, 'The sample data does not have this');
  },
});
