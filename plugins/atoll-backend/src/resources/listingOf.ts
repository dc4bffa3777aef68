import {
  Cells,
  cellsOf,
  Listing,
  Resource,
  ResourceKind,
} from '@atoll/backstage-plugin-atoll-common';

const listings = new WeakMap<readonly Resource[], Listing<Resource>>();
const summaries = new WeakMap<Resource, Cells>();

/** The store gives out the same objects until they change, so what is worked out about them keeps. */
export function listingOf(kind: ResourceKind, all: readonly Resource[]): Listing<Resource> {
  function summarize(resource: Resource) {
    const cells = summaries.get(resource) ?? cellsOf(kind, resource);
    summaries.set(resource, cells);
    return cells;
  }
  const listing = listings.get(all) ?? new Listing(all, summarize);
  listings.set(all, listing);
  return listing;
}
