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
  release: ReleaseSpec & { cluster?: string },
  namespaces: Placed[],
): string | undefined {
  const [path] = referencesIn(mergeValues(release.values, release.secretValues)).keys();
  const home = namespaces.find(
    ({ metadata, spec }) =>
      metadata.name === release.namespace &&
      spec.mode !== 'observe' &&
      spec.clusters.some(each => each.name === (release.cluster ?? each.name)),
  );
  if (!path || !home || release.managedElsewhere) return undefined;
  return `the members of project "${home.metadata.project}" could read the secret value ${(JSON.parse(path) as string[]).join('.')} of ${release.extension} in ${release.namespace}. Install that chart in a namespace that no project has`;
}

export const findExposure = async (
  release: ReleaseSpec & { cluster?: string },
  resources: ResourceReader,
) =>
  secretExposure(
    release,
    await resources.list(projectNamespaceKind, { name: release.namespace, ignoreStatus: true }),
  );
