import {
  clusterKind,
  outageOf,
  Project,
  PROJECT_LABEL,
  ProjectNamespace,
  Quota,
  spelledMembersOf,
} from '@atoll/backstage-plugin-atoll-common';
import {
  boundMembers,
  currentOutput,
  ReconcileContext,
  setOf,
  WantedObject,
} from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, ownerOf } from '@atoll/kube';
import { previewImportTask } from '../imports/previewImportTask';
import { exportedFrom } from '../policy/exportedFrom';
import { foreignDefaults, limitRangeType } from '../policy/foreignLimits';
import { readExportPolicies } from '../policy/readExportPolicies';
import {
  SERVICE_KEYS,
  ServiceCounts,
  withoutServiceImports,
  withRoomForServiceImports,
} from '../quota/roomForServiceImports';
import { GovernanceConfig } from '../readGovernanceConfig';
import { namespaceObjects } from './namespaceObjects';
import { readNamespaceTask } from './readNamespaceTask';

export type PlacementStatus = NonNullable<ProjectNamespace['status']['clusters']>[number];

export interface Placing {
  namespace: ProjectNamespace;
  project: Project;
  context: ReconcileContext;
  config: GovernanceConfig;
}

/** Nothing while that is not known. */
async function countServices(
  { namespace, context }: Placing,
  cluster: string,
  quota: Quota,
): Promise<ServiceCounts | undefined> {
  const none = { serviceImports: 0, made: 0, total: 0 };
  if (!SERVICE_KEYS.some(key => key in quota)) return none;
  const { name, project } = namespace.metadata;
  const set = await setOf(context.resources, cluster);
  const serviceImports = (await exportedFrom(context.resources, name)).filter(
    ({ spec }) =>
      spec.clusterSet === set?.metadata.name &&
      spec.project === project &&
      spec.type === 'ClusterSetIP' &&
      spec.consumers.includes(cluster),
  ).length;
  if (!serviceImports) return none;
  const seen = await context.observe(cluster, builtinTypes.service, { only: { namespace: name } });
  const services = seen.items();
  const made = services.filter(each => ownerOf(each)?.startsWith('import/')).length;
  return seen.synced
    ? { serviceImports, made: Math.min(made, serviceImports), total: services.length }
    : undefined;
}

async function onlyObserve(
  { namespace, project, context }: Placing,
  status: PlacementStatus,
): Promise<PlacementStatus> {
  const cluster = await context.resources.get(clusterKind, { name: status.name });
  if (!cluster || outageOf(cluster)) return { ...status, message: 'The cluster is not ready' };
  if (!status.held) return { ...status, message: 'The namespace that was imported is gone' };
  const order = {
    name: namespace.metadata.name,
    project: { spec: project.spec },
    quota: status.quota,
  };
  const report = context.ask(status.name, previewImportTask, order);
  const preview = currentOutput(report);
  return preview ? { ...status, ...preview, ready: true } : { ...status, message: report.error };
}

/** What a namespace wants on one of its own clusters, and what is known of it there. */
export async function placeOn(
  placing: Placing,
  cluster: string,
  quota: Quota,
): Promise<{ wanted: WantedObject[] | 'unknown'; status: PlacementStatus }> {
  const { namespace, project, context, config } = placing;
  const { metadata, spec } = namespace;
  const last = namespace.status.clusters?.find(each => each.name === cluster);
  const adoptUid = namespace.status.imported?.[cluster];

  const { output: seen, error } = context.ask(cluster, readNamespaceTask, { name: metadata.name });
  const live = seen?.live?.metadata;
  const isOurs =
    !!live &&
    !live.deletionTimestamp &&
    (live.uid === adoptUid || live.labels?.[PROJECT_LABEL] === project.metadata.name);
  const status = {
    name: cluster,
    quota,
    ready: false,
    held: seen ? isOurs : Boolean(last?.held),
    message: error,
  };
  if (spec.mode === 'observe') {
    return {
      wanted: [],
      status: await onlyObserve(placing, { ...status, findings: last?.findings, used: last?.used }),
    };
  }

  const services = await countServices(placing, cluster, quota);
  if (!services) return { wanted: 'unknown', status: { ...status, used: last?.used } };
  const used = seen ? seen.used && withoutServiceImports(seen.used, services) : last?.used;

  const exportPolicies = project.spec.policy?.networkIsolation
    ? await readExportPolicies(namespace, cluster, context)
    : [];
  const ranges = adoptUid
    ? await context.observe(cluster, limitRangeType, { only: { namespace: metadata.name } })
    : undefined;
  if (!exportPolicies || ranges?.synced === false)
    return { wanted: 'unknown', status: { ...status, used } };

  const wanted = namespaceObjects(namespace, project, {
    ...config,
    exportPolicies,
    adoptUid,
    quota: withRoomForServiceImports(quota, services),
    signIn: (await context.resources.get(clusterKind, { name: cluster }, { ignoreStatus: true }))
      ?.spec.signIn,
    members: boundMembers([...spelledMembersOf(project), ...(spec.members ?? [])], context),
    foreignDefaults: foreignDefaults(ranges?.items() ?? []),
  });
  return { wanted, status: { ...status, used } };
}
