import {
  clusterKind,
  extensionInstallKind,
  InstallValues,
  refuse,
} from '@atoll/backstage-plugin-atoll-common';
import { registerKind, requireResource } from '@atoll/backstage-plugin-atoll-node';
import { ConflictError } from '@backstage/errors';
import { ExtensionParts } from './ExtensionParts';
import { precheckHelmRelease, refuseChanges, requireEntry } from './precheckHelmRelease';
import { finalizeInstall, reconcileInstall } from './helmReleases/reconcileInstall';
import { HelmReleaseTask } from './helmReleases/helmReleaseTask';
import { wantedHelmRelease } from './helmReleases/wantedHelmRelease';
import { findExposure } from './secretExposure';
import { newInstallProblem, versionProblem } from './suitability';
import { describeUninstall } from './uninstallEffects';
import { onCluster } from './installIndexes';

const FIXED = ['extension', 'cluster', 'namespace'] as const;

export function installRegistration(parts: ExtensionParts, task: HelmReleaseTask) {
  const { catalog } = parts;

  return registerKind(extensionInstallKind, {
    async precheck({ input, previous }, { resources }) {
      refuseChanges(input.spec, previous, [...FIXED]);
      // One that a file makes together with this is not stored yet.
      const cluster = await resources.get(clusterKind, { name: input.spec.cluster });
      const { chart, spec, secrets } = await precheckHelmRelease(
        parts,
        input.spec,
        previous,
        cluster ? [cluster] : [],
      );
      const problem =
        cluster &&
        chart.version !== previous?.status.pinnedVersion &&
        versionProblem(chart, cluster);
      if (problem) refuse('spec.version', problem);
      return { spec, secrets };
    },
    async admit({ input: { spec }, previous }, resources) {
      const entry = requireEntry(catalog, spec.extension);
      refuseChanges(spec, previous, [...FIXED]);
      const exposure = await findExposure(spec, resources);
      if (exposure) refuse('spec.namespace', exposure);
      if (previous) return;
      const cluster = await requireResource(
        resources,
        clusterKind,
        { name: spec.cluster },
        'spec.cluster',
      );
      const problem = newInstallProblem(
        catalog,
        entry,
        cluster,
        await resources.list(extensionInstallKind, onCluster(spec.cluster)),
      );
      if (problem) refuse('spec.extension', problem);
    },
    actions: {
      retry: {
        forbid: async ({ caller }) =>
          caller.platformRole === 'admin' ? undefined : 'Only platform admins may retry an install',
        async run({ resource, commit }) {
          const { attempt, handRevision } = resource.status;
          if (!attempt?.failure && !handRevision)
            throw new ConflictError(
              `${resource.metadata.name} has no change that was rolled back, or made by hand`,
            );
          return commit(async () => ({ attempt: undefined, overruledRevision: handRevision }));
        },
      },
    },
    views: {
      values: {
        async read(install, { resources }): Promise<InstallValues> {
          const { extension, namespace, cluster: name } = install.spec;
          const entry = requireEntry(catalog, extension);
          const cluster = await requireResource(resources, clusterKind, { name }, 'spec.cluster');
          const { chart, values } = await wantedHelmRelease(parts, entry, install, cluster);
          return {
            source: entry.source,
            chart: extension,
            version: chart.version,
            releaseName: extension,
            namespace,
            values,
          };
        },
      },
    },
    destroys: install => describeUninstall(install, install.metadata.deletionCascades),
    reconcile: (install, context) => reconcileInstall(parts, task, install, context),
    finalize: (install, context) => finalizeInstall(task, install, context),
  });
}
