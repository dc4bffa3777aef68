import {
  clusterKind,
  ExtensionInstall,
  extensionInstallKind,
  extensionRolloutKind,
  selects,
} from '@atoll/backstage-plugin-atoll-common';
import { Dependent, ResourceReader } from '@atoll/backstage-plugin-atoll-node';
import { sortBy } from 'lodash';
import { ChartCatalog } from './catalog/ChartCatalog';
import { managerOf } from './rollouts/rolloutInstalls';

/** What an uninstall destroys, or nothing if Atoll runs none. */
export function describeUninstall(
  { spec, status }: ExtensionInstall,
  cascade?: boolean,
): string | undefined {
  if (spec.managedElsewhere) return undefined;
  const workloads = status.release?.workloads.map(each => `${each.kind} ${each.name}`) ?? [];
  const parts = workloads.length ? ` with ${workloads.slice(0, 5).join(', ')}` : '';
  const data = cascade ? 'and its volume claims and CRDs' : 'but not its volume claims or CRDs';
  return `${spec.extension} in ${spec.namespace} on ${spec.cluster}${parts}, ${data}`;
}

/** The rollouts' installs among these whose cluster is no longer selected. Each comes before what it depends on. */
export async function deselected(
  catalog: ChartCatalog,
  installs: ExtensionInstall[],
  resources: ResourceReader,
): Promise<Dependent[]> {
  const rollouts = await resources.list(extensionRolloutKind);
  const going = [];
  for (const install of installs.filter(each => !each.metadata.deletionTimestamp)) {
    const rollout = rollouts.find(each => managerOf(each) === install.metadata.managedBy);
    const cluster = await resources.get(clusterKind, { name: install.spec.cluster });
    if (rollout && !selects(rollout.spec.selector, cluster?.metadata.labels)) going.push(install);
  }
  const depthOf = (extension: string, left = going.length): number =>
    Math.max(
      0,
      ...(left ? (catalog.find(extension)?.dependsOn ?? []) : []).map(
        each => 1 + depthOf(each, left - 1),
      ),
    );
  return sortBy(going, each => -depthOf(each.spec.extension)).map(install => {
    const destroyed = describeUninstall(install);
    return {
      effect: `Atoll uninstalls ${destroyed}`,
      isRoutine: !destroyed,
      detach: writer => writer.delete(extensionInstallKind, install.metadata),
    };
  });
}
