import {
  adminsOf,
  Cluster,
  clusterKind,
  clusterSetKind,
  exportGrantKind,
  exportRequestKind,
  projectKind,
  ProjectNamespace,
} from '@atoll/backstage-plugin-atoll-common';
import {
  DeliveryState,
  inNamespace,
  isReleasedBy,
  Notice,
  notReady,
  Readiness,
  ready,
  ReconcileContext,
  ReconcileResult,
  ResourceReader,
  undelivered,
  WantedObject,
} from '@atoll/backstage-plugin-atoll-node';
import { compact, uniq } from 'lodash';
import { effectiveQuota } from '../quota/budget';
import { GovernanceConfig } from '../readGovernanceConfig';
import { importOnlyObjects } from './namespaceObjects';
import { PlacementStatus, placeOn } from './placeOn';
import { readNamespaceTask } from './readNamespaceTask';

/** The clusters that may call one of the namespace's exports. */
async function consumersOf(
  { metadata: { name, project } }: ProjectNamespace,
  resources: ResourceReader,
): Promise<Set<string>> {
  const own = inNamespace({ project, name });
  const grants = (await resources.list(exportGrantKind, { ...own, ignoreStatus: true })).filter(
    each => !each.metadata.deletionTimestamp,
  );
  const requests = (await resources.list(exportRequestKind, own)).filter(
    each => each.status.phase === 'Approved',
  );
  const names = [
    ...grants.map(each => each.spec.clusterSet),
    ...requests.map(each => each.status.clusterSet),
  ];
  const sets = uniq(compact(names))
    .sort()
    .map(name => resources.get(clusterSetKind, { name }, { ignoreStatus: true }));
  const consumers = compact(await Promise.all(sets)).flatMap(
    ({ metadata: set, spec: { clusters, exports } }) => {
      if (exports === 'open')
        return requests.some(
          each => each.spec.namespace === name && each.status.clusterSet === set.name,
        )
          ? clusters
          : [];
      return grants
        .filter(({ spec }) => spec.namespace === name && spec.clusterSet === set.name)
        .flatMap(({ spec }) =>
          clusters.filter(cluster => spec.consumers?.includes(cluster) ?? true),
        );
    },
  );
  return new Set(consumers);
}

function withRemedy(
  { metadata: { name, project } }: ProjectNamespace,
  state: DeliveryState,
): DeliveryState {
  if (state.reason === 'DeletedOutside') {
    return {
      ...state,
      error: `${state.error}. To start with an empty one, run "atollctl recreate ${name} -p ${project}"`,
    };
  }
  return state.reason === 'NameTaken'
    ? {
        ...state,
        error: `${state.error}. Import the namespace there, or have what is in the way removed`,
      }
    : state;
}

function notIsolated(clusters: Cluster[]): Readiness | undefined {
  const where = clusters.map(
    ({ metadata, status }) => `${metadata.name} (${status.dataplane?.cni})`,
  );
  if (!where.length) return undefined;
  return notReady(
    'NotIsolated',
    `The project asks for networkIsolation, and nothing enforces NetworkPolicies on ${where.join(', ')}. Any pod there can reach this namespace`,
  );
}

export async function reconcileNamespace(
  namespace: ProjectNamespace,
  context: ReconcileContext,
  config: GovernanceConfig,
): Promise<ReconcileResult<ProjectNamespace['status']>> {
  const { name, project: projectName = '' } = namespace.metadata;
  const project = await context.resources.get(
    projectKind,
    { name: projectName },
    { ignoreStatus: true },
  );
  if (!project) return notReady('NoProject', `Project "${projectName}" does not exist`);
  const isObserved = namespace.spec.mode === 'observe';

  const placements = new Map<string, WantedObject[] | 'unknown'>();
  const clusters: PlacementStatus[] = [];
  for (const cluster of project.spec.clusters) {
    const quota = effectiveQuota(namespace, cluster);
    if (!quota) continue;
    const { wanted, status } = await placeOn(
      { namespace, project, context, config },
      cluster.name,
      quota,
    );
    placements.set(cluster.name, wanted);
    clusters.push(status);
  }
  const where = clusters.map(each => each.name).join(', ');
  for (const consumer of await consumersOf(namespace, context.resources)) {
    if (placements.has(consumer)) continue;
    const { output: seen, error } = context.ask(consumer, readNamespaceTask, { name });
    // It receives the imports as it is, and what runs in it is no longer Atoll's to limit.
    if (isReleasedBy(project, seen?.live)) continue;
    const isKnown = seen ?? error;
    placements.set(consumer, isKnown ? importOnlyObjects(namespace, project) : 'unknown');
    clusters.push({
      name: consumer,
      quota: { pods: '0' },
      importOnly: true,
      held: false,
      ready: false,
    });
  }

  const states = (await context.deliver('namespace', placements)).map(state =>
    withRemedy(namespace, state),
  );
  for (const status of clusters) {
    const state = states.find(({ cluster }) => cluster === status.name);
    // Exports and the proxy go by `held`, which its worker reports apart from the delivery.
    if (state?.done && !status.held && !status.importOnly && !isObserved)
      Object.assign(state, { done: false, error: status.message });
    if (state) Object.assign(status, { ready: state.done, message: state.error });
    else if (!status.ready)
      states.push({ cluster: status.name, done: false, error: status.message });
  }
  const unprotected = [];
  for (const { name } of project.spec.policy?.networkIsolation && !isObserved
    ? namespace.spec.clusters
    : []) {
    const cluster = await context.resources.get(clusterKind, { name });
    if (cluster?.status.dataplane?.ignoresPolicies) unprotected.push(cluster);
  }

  const notices = states.flatMap(({ cluster, reason, error = '' }): Notice[] =>
    reason && reason !== 'Paused'
      ? [
          {
            key: `${cluster} ${reason}`,
            to: adminsOf(project),
            title: `Namespace ${name} on ${cluster} needs attention`,
            description: error,
            link: '/atoll/projects',
            severity: 'high',
          },
        ]
      : [],
  );
  const findings = clusters.flatMap(each =>
    (each.findings ?? []).map(finding => `${each.name}: ${finding}`),
  );
  const fine = isObserved
    ? `Observed on ${where}. ${findings.join('; ') || 'Enforcing would break nothing'}`
    : `On ${where}`;
  return {
    ...(undelivered(states) ?? notIsolated(unprotected) ?? ready(fine)),
    status: { clusters },
    notices,
  };
}
