import {
  brokerTypes,
  ExportRules,
  parseRecord,
  parseRecords,
  parseServiceKey,
} from '@atoll/broker';
import { DiscoveryCaches } from '../DiscoveryCaches';
import { Endpoints, endpointsOf } from '../exports/endpointsOf';
import { PREFER_LOCAL_ANNOTATION } from '../labels';
import { endpointsRecordName } from '../names';
import { ImportInputs } from './planImport';
import { standingExport } from './standingExport';

/** Gathers from the caches all that one import depends on. */
export function readImportInputs(
  caches: DiscoveryCaches,
  cluster: string,
  key: string,
  rules: ExportRules,
): ImportInputs {
  const { local, broker, mirror } = caches;
  const { namespace, service: name } = parseServiceKey(key);
  const services = parseRecords(brokerTypes.service, broker.services.indexed(key));

  const endpoints = new Map<string, Endpoints>();
  for (const record of broker.endpoints.indexed(key)) {
    const spec = parseRecord(brokerTypes.endpoints, record);
    if (spec && spec.cluster !== cluster) endpoints.set(record.metadata.name, spec);
  }
  // The cluster's own endpoints skip the broker, and so stay current while it is away.
  const own = services.find(each => each.cluster === cluster);
  for (const [slice, spec] of own ? endpointsOf(own, caches.ownSlices(key)) : []) {
    endpoints.set(endpointsRecordName(cluster, spec, slice), spec);
  }

  const standing = local.imports
    .indexed(key)
    .flatMap(live =>
      (live.status?.clusters ?? [])
        .filter(source => !mirror.isComplete(source.cluster))
        .flatMap(source => standingExport(live, source.cluster)),
    );
  const annotations = local.exports.get({ namespace, name })?.metadata.annotations;
  const prefersLocal = annotations?.[PREFER_LOCAL_ANNOTATION] === 'true';
  const unreachable = services
    .map(each => each.cluster)
    .filter(
      other => other !== cluster && rules.policy.cable !== 'none' && caches.tunnels.isDown(other),
    );
  return { cluster, services, standing, endpoints, prefersLocal, unreachable, rules };
}
