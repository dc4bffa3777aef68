import { exportGrantKind, ProjectNamespace } from '@atoll/backstage-plugin-atoll-common';
import { inNamespace, ReconcileContext, setOf } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, Manifest } from '@atoll/kube';
import { exportedFrom } from './exportedFrom';
import { exportPolicy } from './exportPolicy';

/** The policies for what a namespace exports from one cluster. Nothing while that is not known. */
export async function readExportPolicies(
  { metadata: { name: namespace, project } }: ProjectNamespace,
  cluster: string,
  context: ReconcileContext,
): Promise<Manifest[] | undefined> {
  const { resources } = context;
  const set = await setOf(resources, cluster);
  if (!set) return [];
  const place = { namespace, cluster, set };
  const isHere = ({ spec }: { spec: { namespace: string; clusterSet: string } }) =>
    spec.namespace === namespace && spec.clusterSet === set.metadata.name;

  if (set.spec.exports === 'approval') {
    return (await resources.list(exportGrantKind, inNamespace({ project, name: namespace })))
      .filter(grant => isHere(grant) && !grant.metadata.deletionTimestamp)
      .flatMap(({ metadata, spec: { sources, consumers, projects } }) =>
        sources
          .filter(source => source.cluster === cluster)
          .flatMap(source =>
            exportPolicy({ ...source, name: metadata.name, consumers, projects }, place),
          ),
      );
  }

  const exported = (await exportedFrom(resources, namespace)).filter(
    each => isHere(each) && each.spec.clusters.includes(cluster),
  );
  if (!exported.length) return [];
  const services = await context.observe(cluster, builtinTypes.service, { only: { namespace } });
  if (!services.synced) return undefined;
  return exported.flatMap(({ spec: { service: name } }) => {
    const { selector = {}, ports = [] } = services.get({ namespace, name })?.spec ?? {};
    return exportPolicy({ name, selector, ports }, place);
  });
}
