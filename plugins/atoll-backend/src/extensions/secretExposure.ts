import {
  ProjectNamespace,
  projectNamespaceKind,
  ReleaseSpec,
  ResourceName,
} from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader } from '@atoll/backstage-plugin-atoll-node';
import { mergeValues, referencesIn } from '../values/secretValues';

type Placed = Pick<ProjectNamespace, 'spec'> & { metadata: ResourceName };

/** Helm keeps a release's values in a Secret in its namespace, which a project's members may read. */
export function secretExposure(
  helmRelease: ReleaseSpec & { cluster?: string },
  namespaces: Placed[],
): string | undefined {
  const [path] = referencesIn(mergeValues(helmRelease.values, helmRelease.secretValues)).keys();
  const home = namespaces.find(
    ({ metadata, spec }) =>
      metadata.name === helmRelease.namespace &&
      spec.mode !== 'observe' &&
      spec.clusters.some(each => each.name === (helmRelease.cluster ?? each.name)),
  );
  if (!path || !home || helmRelease.managedElsewhere) return undefined;
  return `the members of project "${home.metadata.project}" could read the secret value ${(JSON.parse(path) as string[]).join('.')} of ${helmRelease.extension} in ${helmRelease.namespace}. Install that chart in a namespace that no project has`;
}

export const findExposure = async (
  helmRelease: ReleaseSpec & { cluster?: string },
  resources: ResourceReader,
) =>
  secretExposure(
    helmRelease,
    await resources.list(projectNamespaceKind, { name: helmRelease.namespace, ignoreStatus: true }),
  );
