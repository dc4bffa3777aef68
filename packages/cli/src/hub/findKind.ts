import {
  AtollClient,
  didYouMean,
  exportedServiceKind,
  KindSummary,
  ResourceName,
} from '@atoll/backstage-plugin-atoll-common';

const SHORT_NAMES = new Map(
  Object.entries({
    projectnamespaces: ['ns', 'namespace', 'namespaces'],
    exportedservices: ['svc', 'service', 'services'],
    exportrequests: ['request', 'requests'],
    accessrequests: ['access'],
    budgetrequests: ['budget'],
    clusterinventories: ['inventory', 'inventories'],
    clustersets: ['set', 'sets'],
  }),
);

export async function findKind(hub: AtollClient, word: string): Promise<KindSummary> {
  const kinds = await hub.kinds();
  const namesOf = ({ kind, plural }: KindSummary) => [
    kind.toLowerCase(),
    plural,
    ...(SHORT_NAMES.get(plural) ?? []),
  ];
  const found = kinds.find(kind => namesOf(kind).includes(word.toLowerCase()));
  if (found) return found;
  const known = kinds.map(({ kind }) => kind.toLowerCase()).sort();
  const hint = didYouMean(word, kinds.flatMap(namesOf));
  throw new Error(
    [`The hub has no kind "${word}".`, hint ?? [], `It has: ${known.join(', ')}`].flat().join(' '),
  );
}

/** Takes `KIND NAME`, or `KIND/NAME` as commands print it. */
export async function findTarget(hub: AtollClient, word: string, given: string | undefined) {
  const [kind = '', name = given] = given === undefined ? word.split(/\/(.*)/s) : [word];
  const found = await findKind(hub, kind);
  return { kind: found, name: name && (await fullName(hub, found, name)) };
}

/** A service may also go by what pods call it, without its cluster set. */
export async function fullName(
  hub: AtollClient,
  { kind }: KindSummary,
  name: string,
): Promise<string> {
  const [, key] = /^([^.]+\.[^.]+)(\.svc\.clusterset\.local\.?)?$/.exec(name) ?? [];
  if (kind !== exportedServiceKind.kind || !key) return name;
  const { items } = await hub.page(exportedServiceKind, { search: key });
  const names = items.map(each => each.metadata.name).filter(each => each.startsWith(`${key}.`));
  if (names.length > 1)
    throw new Error(`Several cluster sets have ${key}. Name one of: ${names.join(', ')}`);
  return names[0] ?? name;
}

export function nameIn(
  kind: KindSummary,
  name: string | undefined,
  project?: string,
): ResourceName {
  if (!name) throw new Error(`Say which ${kind.kind}, by its name`);
  if (kind.scope === 'hub') return { name };
  if (!project) throw new Error(`Say which project this ${kind.kind} is in, with -p PROJECT`);
  return { name, project };
}
