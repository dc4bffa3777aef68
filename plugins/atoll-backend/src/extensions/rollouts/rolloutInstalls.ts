import {
  Cluster,
  describeResource,
  ExtensionInstall,
  ExtensionRollout,
  extensionRolloutKind,
  selects,
} from '@atoll/backstage-plugin-atoll-common';
import { CatalogEntry } from '../catalog/ChartCatalog';

export const managerOf = ({ kind, metadata }: ExtensionRollout) => describeResource(kind, metadata);

export const isOfRollout = ({ metadata }: ExtensionInstall) =>
  metadata.managedBy?.startsWith(`${extensionRolloutKind.kind} `);

export const installsOf = (rollout: ExtensionRollout, installs: ExtensionInstall[]) =>
  installs.filter(install => install.metadata.managedBy === managerOf(rollout));

export const targetsOf = (
  { selector }: ExtensionRollout['spec'],
  { roles }: CatalogEntry,
  clusters: Cluster[],
) =>
  clusters.filter(
    ({ metadata, spec }) =>
      !metadata.deletionTimestamp &&
      roles.includes(spec.role) &&
      selects(selector, metadata.labels),
  );
