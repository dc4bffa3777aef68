import {
  clusterClassKind,
  clusterKind,
  clusterSetKind,
  describeResource,
  extensionInstallKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import {
  AtollKindsExtensionPoint,
  liveResource,
  notReady,
  ready,
  registerKind,
  RequestContext,
} from '@atoll/backstage-plugin-atoll-node';
import { checkChange, checkExtensions } from './changeRules';
import { Providers } from './Providers';
import { checkRanges } from './ranges';

/** One provider's missing engine must not hide the classes of another. */
async function readClasses(providers: Providers, context: RequestContext) {
  const answers = await Promise.allSettled(
    providers
      .all()
      .map(async provider =>
        ((await provider.listClasses?.(context)) ?? []).map(({ name, spec, problem }) =>
          liveResource(
            clusterClassKind,
            { name, uid: [provider.name, spec.namespace, name].join('/') },
            { provider: provider.name, ...spec },
            problem
              ? notReady('Unusable', problem)
              : ready(`${spec.infrastructure}, ${spec.versions?.join(', ') ?? 'any version'}`),
          ),
        ),
      ),
  );
  const classes = answers.flatMap(answer => (answer.status === 'fulfilled' ? answer.value : []));
  const failure = answers.find(answer => answer.status === 'rejected');
  if (failure && !classes.length) throw failure.reason;
  return classes;
}

export function addWorkloadRules(kinds: AtollKindsExtensionPoint, providers: Providers): void {
  kinds.addKind(
    registerKind(clusterClassKind, {
      writtenByAtoll: 'Make the class on the global cluster, with kubectl',
      readAll: context => readClasses(providers, context),
    }),
  );

  kinds.addAdmissionCheck(
    clusterKind,
    async ({ input: { metadata, spec }, previous }, resources) => {
      if (spec.role !== 'workload') return;
      const { name } = metadata;
      if (!previous) {
        checkRanges(spec, {
          name,
          clusters: await resources.list(clusterKind),
          sets: await resources.list(clusterSetKind),
        });
        return;
      }
      checkChange(previous, spec);
      const version = spec.provision?.version ?? '';
      if (version === previous.spec.provision?.version) return;
      checkExtensions(
        version,
        (await resources.list(extensionInstallKind)).filter(each => each.spec.cluster === name),
      );
    },
  );

  kinds.addEditEffects(clusterKind, async (before, { spec }) =>
    (before.spec.provision?.workers ?? [])
      .filter(pool => !spec.provision?.workers?.some(each => each.name === pool.name))
      .map(pool => ({
        effect: `the pool ${pool.name} is destroyed, with its machines and what is on their disks`,
        detach: async () => {},
      })),
  );

  kinds.addEditEffects(clusterKind, async (before, { spec, status }) =>
    spec.provision?.version === before.spec.provision?.version
      ? []
      : (status.upgradeRisks ?? []).map(effect => ({ effect, detach: async () => {} })),
  );

  kinds.addDeletionBlocker(
    clusterKind,
    async ({ metadata: { name }, spec }, resources, { release }) => {
      const runFromIt = (await resources.list(clusterKind))
        .filter(each => each.status.placement?.managementCluster === name)
        .map(each => `${describeResource(each.kind, each.metadata)} is run from it`);
      if (spec.role !== 'workload' || release) return runFromIt;
      const namespaces = (await resources.list(projectNamespaceKind)).filter(each =>
        each.spec.clusters.some(placement => placement.name === name),
      );
      return [...runFromIt, ...namespaces.map(each => describeResource(each.kind, each.metadata))];
    },
  );
}
