import {
  Caller,
  Cells,
  cellsOf,
  Listing,
  Resource,
  ResourceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { hashOf } from '@atoll/kube';

const listings = new WeakMap<readonly Resource[], Listing<Resource>>();
const summaries = new WeakMap<Resource, Cells>();
const hintsByKind = new WeakMap<ResourceKind, Map<string, string[]>>();
const digests = new WeakMap<Caller, string>();
const parts = new WeakMap<readonly Resource[], Map<string, Resource[]>>();

/** Of one list. Past that, all are worked out again. */
const MAX_PARTS = 100;

/** `shows` may depend only on the caller and the project. */
export function partOf(
  all: readonly Resource[],
  { caller, project }: { caller: Caller; project?: string },
  shows: (item: Resource) => boolean,
) {
  const digest = digests.get(caller) ?? hashOf(caller, 32);
  digests.set(caller, digest);
  const key = `${digest} ${project ?? ''}`;
  const known = parts.get(all) ?? new Map<string, Resource[]>();
  const part = known.get(key) ?? all.filter(shows);
  if (known.size >= MAX_PARTS) known.clear();
  parts.set(all, known.set(key, part));
  return part;
}

/** The store gives out the same objects until they change, so what is worked out about them keeps. */
export function listingOf(kind: ResourceKind, all: readonly Resource[]): Listing<Resource> {
  function summarize(resource: Resource) {
    const cells = summaries.get(resource) ?? cellsOf(kind, resource);
    summaries.set(resource, cells);
    return cells;
  }
  const hints = hintsByKind.get(kind) ?? new Map<string, string[]>();
  hintsByKind.set(kind, hints);
  const listing = listings.get(all) ?? new Listing(all, summarize, hints);
  listings.set(all, listing);
  return listing;
}
