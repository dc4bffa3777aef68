import {
  adminsOf,
  AWAITING_APPROVAL,
  dnsNameOf,
  exportedServiceKind,
  exportedServiceName,
  ExportRequest,
  exportRequestKind,
  ExportSource,
  isDraft,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import {
  notReady,
  Readiness,
  ready,
  ReconcileContext,
  ReconcileResult,
  ResourceWriter,
  setOf,
  undelivered,
} from '@atoll/backstage-plugin-atoll-node';
import { serviceKey } from '@atoll/broker';
import { builtinTypes, multiClusterTypes } from '@atoll/kube';
import { MeshConfig } from '../../readMeshConfig';
import { grantsOn } from '../grants/grantsOn';
import { describeExposure } from './describeExposure';
import { orderAnnotations, unmetOrder } from './exportOrder';
import { isCoveredBy, sourceOf, unapprovedPart, widening } from './exportSources';
import { fittedGrant } from './grants';
import { endOf } from './grantScope';
import { keepDecision } from './keepDecision';
import { consumerNamespaces, isPlatformExport } from './platformExports';
import { awaitedUpgrade } from './projectLimits';
import { requestNotices } from './requestNotices';
import { exportingClusters, Phase, RequestFacts, requestPhase } from './requestPhase';

const objectName = ({ spec }: ExportRequest) => ({ namespace: spec.namespace, name: spec.service });

/** A cluster that cannot be read keeps its last known source. */
async function observeSources(
  request: ExportRequest,
  clusters: string[],
  context: ReconcileContext,
) {
  const sources: ExportSource[] = [];
  for (const cluster of clusters) {
    const services = await context.observe(cluster, builtinTypes.service, {
      only: objectName(request),
    });
    const service = services.get(objectName(request));
    if (service) sources.push(sourceOf(cluster, service));
    else if (!services.synced) {
      sources.push(...(request.status.sources ?? []).filter(each => each.cluster === cluster));
    }
  }
  return sources;
}

function undecided(
  { spec, status }: ExportRequest,
  phase: Phase,
  { sources, grant }: RequestFacts,
) {
  const meanwhile = grant
    ? `. The earlier grant holds${grant.spec.expiresAt ? ` until ${grant.spec.expiresAt}` : ''}`
    : '';
  if (phase === 'Draft')
    return notReady(
      phase,
      "Its ServiceExport counts once one of the project's admins submits this, and it is approved",
    );
  if (phase === 'Expired') return notReady(phase, `It expired at ${spec.expiresAt}`);
  if (phase !== 'Pending') {
    const { by, comment } = status.decision ?? {};
    return notReady(phase, `${phase} by ${by}${comment ? `: ${comment}` : ''}${meanwhile}`);
  }
  const missing = spec.clusters.filter(name => !sources.some(({ cluster }) => cluster === name));
  const first = missing.length
    ? `Service ${spec.namespace}/${spec.service} must exist on ${missing.join(', ')}. Then an`
    : 'An';
  const added = grant
    ? sources.flatMap(each => unapprovedPart(grant.spec.sources, each) ?? [])
    : [];
  const what = added.join(', and ') || (status.decision ? 'it as it is now' : 'it');
  return notReady(AWAITING_APPROVAL, `${first} approver must approve ${what}${meanwhile}`);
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
    const exports = await context.observe(cluster, multiClusterTypes.serviceExport, {
      only: objectName(request),
    });
    const failed = exports
      .get(objectName(request))
      ?.status?.conditions?.find(({ type, status }) => type !== 'Conflict' && status === 'False');
    problems.push(`${cluster}: ${exports.error ?? failed?.message ?? 'waiting for its agent'}`);
  }
  const conflicts = exported?.status.conflicts?.map(each => each.message).join(' ');
  if (problems.length) return notReady('NotExported', problems.join('; '));
  return (
    (await unmetOrder(request, context)) ??
    ready([`Exported as ${dnsNameOf(spec)}`, conflicts].filter(Boolean).join('. '))
  );
}

/** An approval names a generation, so a Service that comes to expose more starts a new one. */
async function keepShown(
  request: ExportRequest,
  { sources, grant, isOpenSet }: RequestFacts,
  resources: ResourceWriter,
): Promise<ExportSource[]> {
  const { metadata, status } = request;
  const absent = status.shownSources?.filter(
    old => !sources.some(each => each.cluster === old.cluster),
  );
  const shownSources = [...sources, ...(absent ?? [])];
  const ungranted = sources.filter(each => !isCoveredBy(grant?.spec.sources ?? [], each));
  const added = !isOpenSet && !isDraft(request) && widening(status.shownSources, ungranted);
  if (added) {
    await resources.atomically(async writer => {
      await writer.patchStatus(exportRequestKind, metadata, { sources, shownSources });
      await keepDecision(exportRequestKind, metadata, writer, () =>
        writer.renew(exportRequestKind, metadata, `The Service has changed: ${added}`),
      );
    });
  }
  return shownSources;
}

export async function reconcileExportRequest(
  request: ExportRequest,
  context: ReconcileContext,
  config: MeshConfig,
): Promise<ReconcileResult<ExportRequest['status']>> {
  const { metadata, spec } = request;
  const { resources } = context;
  const { expiryWarningMs } = config;
  const isPlatform = isPlatformExport(request, config);
  const set = await setOf(resources, spec.clusters[0] ?? '');
  const project = await resources.get(
    projectKind,
    { name: metadata.project ?? '' },
    { ignoreStatus: true },
  );
  const namespace = await resources.get(projectNamespaceKind, {
    name: spec.namespace,
    project: metadata.project,
  });
  // A Service in someone else's namespace of that name is neither shown nor exported.
  const withOwnNamespace = spec.clusters.filter(
    name => isPlatform || namespace?.status.clusters?.some(at => at.name === name && at.held),
  );

  const grant = await fittedGrant(request, resources);
  const sources = await observeSources(request, withOwnNamespace, context);
  // A cluster may have moved to a set that would let in every team.
  const isOpenSet = set?.spec.exports === 'open' && !spec.projects;
  const facts = { isOpenSet, grant, sources, now: Date.now() };
  const phase = requestPhase(request, facts);
  const shownSources = await keepShown(request, facts, resources);

  const manifest = {
    ...multiClusterTypes.serviceExport,
    metadata: { ...objectName(request), ...orderAnnotations(request) },
  };
  const exporting = exportingClusters(request, facts).filter(name =>
    withOwnNamespace.includes(name),
  );
  const states = await context.deliver(
    'export',
    new Map(exporting.map(at => [at, [{ manifest, ifTaken: 'share' }]])),
  );

  if (isPlatform) {
    const grants = set ? await grantsOn(resources, set.metadata.name, serviceKey(spec)) : [];
    const homes = set && exporting.length ? consumerNamespaces(request, set, grants) : new Map();
    states.push(...(await context.deliver('consumers', homes)));
  }
  const elsewhere = spec.clusters.find(name => !withOwnNamespace.includes(name));
  const consumers = (namespace?.status.clusters ?? [])
    .filter(
      at => at.importOnly && !at.ready && (spec.consumers ?? set?.spec.clusters)?.includes(at.name),
    )
    .map(at => ({ cluster: at.name, done: false, error: at.message }));
  let readiness;
  if (!set) readiness = notReady('NoClusterSet', `${spec.clusters[0]} is in no cluster set`);
  else if (phase !== 'Approved') readiness = undecided(request, phase, facts);
  else if (elsewhere)
    readiness = notReady(
      'NoNamespace',
      `The project does not have ${spec.namespace} on ${elsewhere}`,
    );
  else
    readiness =
      (spec.projects &&
        (await awaitedUpgrade(
          set.metadata.name,
          [...spec.clusters, ...(spec.consumers ?? set.spec.clusters)],
          resources,
        ))) ??
      undelivered([...states, ...consumers]) ??
      (await publication(request, set.metadata.name, context));

  const approvers = set?.spec.approvers;
  const endsAt = (phase === 'Approved' && spec.expiresAt) || grant?.spec.expiresAt;
  const ends = [endOf(spec), endOf(grant?.spec ?? {})].flatMap(end => [end, end - expiryWarningMs]);
  const next = Math.min(...ends.filter(time => time > facts.now));
  return {
    ...readiness,
    status: {
      phase,
      sources,
      shownSources,
      approvers,
      grantEndsAt: endsAt && Date.parse(endsAt) > facts.now ? endsAt : undefined,
      clusterSet: set?.metadata.name,
      exposure: set && describeExposure(spec, set, project),
    },
    notices:
      project &&
      requestNotices(request, phase, facts, {
        owners: adminsOf(project),
        approvers,
        expiryWarningMs,
      }),
    requeueAfterMs: next === Infinity ? undefined : next - facts.now,
  };
}
