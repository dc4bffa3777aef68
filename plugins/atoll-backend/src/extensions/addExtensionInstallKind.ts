import {
  clusterKind,
  describeResource,
  extensionInstallKind,
  refuse,
} from '@atoll/backstage-plugin-atoll-common';
import {
  AtollKindsExtensionPoint,
  registerKind,
  requireResource,
} from '@atoll/backstage-plugin-atoll-node';
import { ChartCatalog } from './ChartCatalog';
import { Helm } from './Helm';
import { ReleaseKeeper } from './ReleaseKeeper';

export function addExtensionInstallKind(
  kinds: AtollKindsExtensionPoint,
  helm: Helm,
  charts: ChartCatalog,
): void {
  const keeper = new ReleaseKeeper(helm, charts);

  kinds.addKind(
    registerKind(extensionInstallKind, {
      async admit({ input: { spec }, previous }, resources) {
        if (!charts.find(spec.extension)) {
          const known = charts.names().join(', ') || 'none';
          refuse('spec.extension', `this hub has no chart "${spec.extension}". It has: ${known}`);
        }
        for (const field of ['extension', 'cluster', 'namespace'] as const) {
          if (previous && previous.spec[field] !== spec[field]) {
            refuse(`spec.${field}`, 'cannot change. Make another ExtensionInstall');
          }
        }
        if (previous) return;
        await requireResource(resources, clusterKind, { name: spec.cluster }, 'spec.cluster');
        const twin = (await resources.list(extensionInstallKind)).find(
          other => other.spec.extension === spec.extension && other.spec.cluster === spec.cluster,
        );
        if (twin) {
          const described = describeResource(twin.kind, twin.metadata);
          refuse('spec.extension', `${described} already installs it on ${spec.cluster}`);
        }
      },
      blocksOnCluster: ({ spec }) => spec.cluster,
      reconcile: (install, context) => keeper.reconcile(install, context),
      async finalize(install, context) {
        await keeper.uninstall(install, context);
        return undefined;
      },
    }),
  );

  // A module takes its own installs away. Those that people made are their workloads.
  kinds.addDependents(clusterKind, async ({ metadata }, resources) =>
    (await resources.list(extensionInstallKind))
      .filter(install => install.spec.cluster === metadata.name && !install.metadata.managedBy)
      .map(install => ({
        effect: `${describeResource(install.kind, install.metadata)} is released, and its chart stays installed`,
        detach: writer => writer.delete(extensionInstallKind, install.metadata, { release: true }),
      })),
  );
}
