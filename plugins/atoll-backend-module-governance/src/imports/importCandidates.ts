import {
  administers,
  ImportCandidates,
  Project,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { readyClient, RequestContext } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, messageOf } from '@atoll/kube';
import { NotAllowedError } from '@backstage/errors';
import { isSystemNamespace } from '../namespaces/nameOwnership';
import { GovernanceConfig } from '../readGovernanceConfig';
import { mayImport } from './mayImport';

/** The namespaces on a project's clusters that the caller could import into it. */
export async function importCandidates(
  project: Project,
  context: RequestContext,
  config: GovernanceConfig,
): Promise<ImportCandidates> {
  const { caller, resources } = context;
  if (!administers(caller, project.metadata.name)) {
    throw new NotAllowedError(
      `Only admins of project "${project.metadata.name}" may import into it`,
    );
  }
  const taken = new Set(
    (await resources.list(projectNamespaceKind)).flatMap(({ metadata, status }) =>
      (status.clusters ?? [])
        .filter(at => at.held || (at.importOnly && at.ready))
        .map(at => `${at.name}/${metadata.name}`),
    ),
  );
  const errors: ImportCandidates['errors'] = [];
  const found = await Promise.all(
    project.spec.clusters.map(async ({ name: cluster }) => {
      try {
        const { items } = await (
          await readyClient(context, cluster)
        ).list(builtinTypes.namespace, { metadataOnly: true });
        return items
          .filter(each => !each.metadata.deletionTimestamp && mayImport(caller, project, each))
          .map(({ metadata: { name } }) => ({ name, cluster }))
          .filter(
            ({ name }) => !isSystemNamespace(name, config) && !taken.has(`${cluster}/${name}`),
          );
      } catch (error) {
        errors.push({ cluster, message: messageOf(error) });
        return [];
      }
    }),
  );
  const items = [...Map.groupBy(found.flat(), each => each.name)].map(([name, places]) => ({
    name,
    clusters: places.map(each => each.cluster),
  }));
  return { items: items.sort((a, b) => a.name.localeCompare(b.name)), errors };
}
