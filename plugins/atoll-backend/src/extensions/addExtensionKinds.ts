import {
  clusterKind,
  describeResource,
  extensionInstallKind,
  extensionKind,
  extensionRolloutKind,
  projectNamespaceKind,
  refuse,
} from '@atoll/backstage-plugin-atoll-common';
import {
  AtollKindsExtensionPoint,
  liveResource,
  ready,
  registerKind,
} from '@atoll/backstage-plugin-atoll-node';
import { ExtensionParts } from './ExtensionParts';
import { installRegistration } from './installRegistration';
import { helmReleaseTask } from './helmReleases/helmReleaseTask';
import { installsOf, isOfRollout } from './rollouts/rolloutInstalls';
import { rolloutRegistration } from './rollouts/rolloutRegistration';
import { secretExposure } from './secretExposure';
import { dependentsOf } from './suitability';
import { describeUninstall, deselected } from './uninstallEffects';
import { inNamespace, onCluster } from './installIndexes';

export function addExtensionKinds(kinds: AtollKindsExtensionPoint, parts: ExtensionParts): void {
  const { catalog } = parts;
  kinds.addKind(
    registerKind(extensionKind, {
      writtenByAtoll: 'Add the chart to atoll.extensions in the config',
      readAll: async () =>
        catalog
          .entries()
          .map(({ name, ...spec }) =>
            liveResource(
              extensionKind,
              { name },
              spec,
              ready(spec.versions.map(each => each.version).join(', ')),
            ),
          ),
    }),
  );
  const task = helmReleaseTask(parts);
  kinds.addTask(task);
  kinds.addKind(installRegistration(parts, task));
  kinds.addKind(rolloutRegistration(parts));

  kinds.addDeletionBlocker(extensionInstallKind, async (install, resources, { release }) =>
    release ? [] : dependentsOf(catalog, install, await resources.list(extensionInstallKind)),
  );
  kinds.addDeletionBlocker(extensionRolloutKind, async (rollout, resources, { release }) => {
    const installs = release ? [] : await resources.list(extensionInstallKind);
    return installsOf(rollout, installs).flatMap(install =>
      dependentsOf(catalog, install, installs),
    );
  });

  // Such an install would make the namespace again, without its data.
  kinds.addDeletionBlocker(
    projectNamespaceKind,
    async ({ metadata, spec }, resources, { release }) =>
      (release ? [] : await resources.list(extensionInstallKind, inNamespace(metadata.name)))
        .filter(install => spec.clusters.some(each => each.name === install.spec.cluster))
        .map(install => `${describeResource(install.kind, install.metadata)} is installed in it`),
  );

  kinds.addDependents(extensionRolloutKind, async (rollout, resources, { release, cascade }) =>
    installsOf(rollout, release ? [] : await resources.list(extensionInstallKind))
      .flatMap(install => describeUninstall(install, cascade) ?? [])
      .map(destroyed => ({ effect: `Atoll uninstalls ${destroyed}`, detach: async () => {} })),
  );
  kinds.addEditEffects(extensionRolloutKind, async (_, rollout, resources) =>
    deselected(catalog, installsOf(rollout, await resources.list(extensionInstallKind)), resources),
  );
  kinds.addEditEffects(clusterKind, async (_, { metadata }, resources) => {
    const installs = await resources.list(extensionInstallKind, onCluster(metadata.name));
    return deselected(catalog, installs, resources);
  });

  kinds.addAdmissionCheck(projectNamespaceKind, async ({ input, previous }, resources) => {
    const installs = await resources.list(extensionInstallKind, inNamespace(input.metadata.name));
    for (const { spec } of installs) {
      const exposure =
        !(previous && secretExposure(spec, [previous])) && secretExposure(spec, [input]);
      if (exposure) refuse('metadata.name', exposure);
    }
  });

  // A module takes its own installs away. Those that people asked for are their workloads.
  kinds.addDependents(clusterKind, async ({ metadata, spec }, resources, { release }) => {
    const isRoutine = spec.role === 'workload' && !release;
    const fate = isRoutine ? 'ends with the cluster' : 'is released, and its chart stays installed';
    return (await resources.list(extensionInstallKind, onCluster(metadata.name)))
      .filter(install => !install.metadata.managedBy || isOfRollout(install))
      .map(install => ({
        effect: `${describeResource(install.kind, install.metadata)} ${fate}`,
        isRoutine,
        detach: writer => writer.delete(extensionInstallKind, install.metadata, { release: true }),
      }));
  });
}
