import {
  AWAITING_APPROVAL,
  clusterSetKind,
  dnsNameOf,
  exportedServiceKind,
  exportedServiceName,
  ExportRequest,
  ExportSource,
  setOfCluster,
} from '@atoll/backstage-plugin-atoll-common';
import {
  notReady,
  Readiness,
  ready,
  ReconcileContext,
  ReconcileResult,
  undelivered,
} from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, multiClusterTypes } from '@atoll/kube';
import { sourceOf } from './exportSources';
import { grantsOf } from './grantsOf';
import { exportingClusters, Phase, requestPhase } from './requestPhase';

const objectName = ({ spec }: ExportRequest) => ({ namespace: spec.namespace, name: spec.service });

/** A cluster that cannot be read keeps its last known source. */
async function observeSources(request: ExportRequest, context: ReconcileContext) {
  const sources: ExportSource[] = [];
  for (const cluster of request.spec.clusters) {
    const services = await context.observe(cluster, builtinTypes.service);
    const service = services.get(objectName(request));
    if (service) sources.push(sourceOf(cluster, service));
    else if (!services.synced) {
      sources.push(...(request.status.sources ?? []).filter(each => each.cluster === cluster));
    }
  }
  return sources;
}

function undecided({ spec, status }: ExportRequest, phase: Phase, sources: ExportSource[]) {
  if (phase === 'Expired') return notReady(phase, `It expired at ${spec.expiresAt}`);
  if (phase !== 'Pending') {
    const { by, comment } = status.decision ?? {};
    return notReady(phase, `${phase} by ${by}${comment ? `: ${comment}` : ''}`);
  }
  const missing = spec.clusters.filter(name => !sources.some(({ cluster }) => cluster === name));
  const first = missing.length
    ? `Service ${spec.namespace}/${spec.service} must exist on ${missing.join(', ')}. Then a`
    : 'A';
  const again = status.decision ? ' as it is now' : '';
  return notReady(AWAITING_APPROVAL, `${first} platform admin must approve it${again}`);
}

/** Ready once the broker has the service from every cluster. Until then, the agents say why not. */
async function publication(
  request: ExportRequest,
  clusterSet: string,
  context: ReconcileContext,
): Promise<Readiness> {
  const { spec } = request;
  const name = exportedServiceName({ ...spec, clusterSet });
  const exported = await context.resources.get(exportedServiceKind, { name });
  const problems = [];
  for (const cluster of spec.clusters) {
    if (!exported?.metadata.deletionTimestamp && exported?.spec.clusters.includes(cluster))
      continue;
    const exports = await context.observe(cluster, multiClusterTypes.serviceExport);
    const failed = exports
      .get(objectName(request))
      ?.status?.conditions?.find(({ type, status }) => type !== 'Conflict' && status === 'False');
    problems.push(`${cluster}: ${exports.error ?? failed?.message ?? 'waiting for its agent'}`);
  }
  return problems.length
    ? notReady('NotExported', problems.join('; '))
    : ready(`Exported as ${dnsNameOf(spec)}`);
}

export async function reconcileExportRequest(
  request: ExportRequest,
  context: ReconcileContext,
): Promise<ReconcileResult<ExportRequest['status']>> {
  const { spec } = request;
  const set = setOfCluster(await context.resources.list(clusterSetKind), spec.clusters[0] ?? '');
  const grant = (await grantsOf(request, context.resources)).find(
    g => !g.metadata.deletionTimestamp,
  );
  const sources = await observeSources(request, context);
  const facts = { isOpenSet: set?.spec.exports === 'open', grant, sources, now: Date.now() };
  const phase = requestPhase(request, facts);

  const manifest = { ...multiClusterTypes.serviceExport, metadata: objectName(request) };
  const states = await context.deliver(
    'export',
    new Map(exportingClusters(request, facts).map(at => [at, [{ manifest, unlessPresent: true }]])),
  );

  let readiness;
  if (!set) readiness = notReady('NoClusterSet', `${spec.clusters[0]} is in no cluster set`);
  else if (phase !== 'Approved') readiness = undecided(request, phase, sources);
  else readiness = undelivered(states) ?? (await publication(request, set.metadata.name, context));

  const expiries = [spec.expiresAt, grant?.spec.expiresAt]
    .map(time => Date.parse(time ?? '') - facts.now)
    .filter(ms => ms > 0);
  return {
    ...readiness,
    status: { phase, clusterSet: set?.metadata.name, sources },
    requeueAfterMs: expiries.length ? Math.min(...expiries) : undefined,
  };
}
