import { describeResource, Resource } from '@atoll/backstage-plugin-atoll-common';
import { listSome } from '@atoll/backstage-plugin-atoll-node';
import { ResourceCache } from '../store/ResourceCache';
import { KindRegistry } from './KindRegistry';

const mentions = (value: unknown, name: string): boolean =>
  value === name ||
  (typeof value === 'object' &&
    value !== null &&
    Object.values(value).some(each => mentions(each, name)));

/**
 * A module that is no longer installed cannot end what its stored resources allow, and whoever took
 * the name next would inherit that. Their schemas are gone too, so any mention of the name counts.
 */
export function whyNotDeletable(
  { metadata: { name } }: Resource,
  cache: Pick<ResourceCache, 'kinds' | 'list'>,
  registry: Pick<KindRegistry, 'find'>,
): string | undefined {
  const stranded = cache.kinds
    .filter(kind => !registry.find(kind))
    .flatMap(kind => cache.list(kind))
    .filter(({ metadata, spec }) => mentions([metadata.project, spec], name))
    .map(({ kind, metadata }) => describeResource(kind, metadata));
  return stranded.length
    ? `It is named by resources whose module is not installed: ${listSome(stranded)}. Add that module to the backend again, so that it can withdraw them`
    : undefined;
}
