import {
  administers,
  Caller,
  clusterSetKind,
  projectNamespaceKind,
  readyCondition,
  refuse,
  roleInNamespace,
} from '@atoll/backstage-plugin-atoll-common';
import { AtollKindsExtensionPoint, registerKind } from '@atoll/backstage-plugin-atoll-node';
import { ConflictError } from '@backstage/errors';
import { previewImportTask } from '../imports/previewImportTask';
import { changedPlatformKey } from '../policy/changedPlatformKey';
import { GovernanceConfig } from '../readGovernanceConfig';
import { memberKubeconfig } from '../roles/memberKubeconfig';
import { admitProjectNamespace } from './admitProjectNamespace';
import { contentsView } from './contentsView';
import { describeContents } from './describeContents';
import { findNameClash } from './nameOwnership';
import { precheckNamespace } from './precheckNamespace';
import { readNamespaceTask } from './readNamespaceTask';
import { reconcileNamespace } from './reconcileNamespace';
import { namespacesOn } from './namespacesOn';

const onlyAdmins = (caller: Caller, project?: string) =>
  administers(caller, project)
    ? undefined
    : `Only admins of project "${project}" may manage its namespaces`;

export function addProjectNamespaceKind(
  kinds: AtollKindsExtensionPoint,
  config: GovernanceConfig,
): void {
  kinds.addTask(readNamespaceTask);
  kinds.addTask(previewImportTask);
  kinds.addKind(
    registerKind(projectNamespaceKind, {
      forbidWrite(caller, { input, previous }) {
        const key =
          input && changedPlatformKey(previous?.spec ?? {}, input.spec, config.platformKeys);
        return (
          onlyAdmins(caller, (input ?? previous)?.metadata.project) ??
          (key &&
            `Only platform admins may change ${key} on a namespace, since it can loosen a rule of the platform`)
        );
      },
      alsoReadableBy: (caller, namespace) => Boolean(roleInNamespace(caller, namespace)),
      precheck: (write, context) => precheckNamespace(write, context, config),
      admit: (write, resources) => admitProjectNamespace(write, resources, config),
      publicFacts: ({ metadata, spec }) => ({
        description: spec.description,
        partOf: metadata.project,
        clusters: spec.clusters.map(cluster => cluster.name),
      }),
      isOnlyReleased: ({ spec }) => spec.mode === 'observe',
      destroys: describeContents,
      views: {
        kubeconfig: {
          read: (namespace, context, query) =>
            memberKubeconfig(namespace, context, query, config.kubectl),
        },
        contents: { read: contentsView },
      },
      actions: {
        recreate: {
          forbid: async ({ caller }, { metadata }) => onlyAdmins(caller, metadata.project),
          run({ resource, commit }) {
            if (readyCondition(resource)?.status === 'True')
              throw new ConflictError(
                `Namespace ${resource.metadata.name} exists on all of its clusters`,
              );
            return commit(async () => ({ recreatedAt: new Date().toISOString() }));
          },
        },
      },

      reconcile: (namespace, context) => reconcileNamespace(namespace, context, config),
    }),
  );

  kinds.addAdmissionCheck(clusterSetKind, async ({ input }, resources) => {
    const there = await namespacesOn(resources, input.spec.clusters);
    const clash = findNameClash(there, [
      { name: input.metadata.name, clusters: input.spec.clusters },
    ]);
    if (!clash) return;
    refuse(
      'spec.clusters',
      `projects "${clash.first.project}" and "${clash.second.project}" each have a namespace "${clash.first.name}" on these clusters, and in a set one project owns a name`,
    );
  });
}
