import {
  clusterKind,
  clusterSetKind,
  describeResource,
  dnsNameOf,
  exportRequestKind,
  isDraft,
  projectKind,
  projectNamespaceKind,
  refuse,
} from '@atoll/backstage-plugin-atoll-common';
import {
  AtollKindsExtensionPoint,
  Dependent,
  inNamespace,
  losingCluster,
} from '@atoll/backstage-plugin-atoll-node';
import { grantInForce, narrowGrant } from './grants';
import { keepDecision } from './keepDecision';
import { whyNoProjects } from './projectLimits';

/** What export requests mean for changes to clusters, projects, namespaces and sets. */
export function addRequestRules(kinds: AtollKindsExtensionPoint): void {
  kinds.addDependents(clusterKind, async ({ metadata: { name } }, resources) =>
    (await resources.list(exportRequestKind)).flatMap((request): Dependent[] => {
      const { spec } = request;
      if (!spec.clusters.includes(name) && !spec.consumers?.includes(name)) return [];
      const clusters = spec.clusters.filter(each => each !== name);
      const consumers = spec.consumers?.filter(each => each !== name);
      const remains = clusters.length && consumers?.length !== 0;
      const { effect, detach } = losingCluster(
        exportRequestKind,
        request,
        remains ? { ...spec, clusters, consumers } : undefined,
      );
      return [
        {
          effect,
          detach: writer =>
            keepDecision(exportRequestKind, request.metadata, writer, () => detach(writer)),
        },
      ];
    }),
  );

  kinds.addDependents(projectNamespaceKind, async ({ metadata }, resources) => {
    const requests = (await resources.list(exportRequestKind, inNamespace(metadata))).filter(
      ({ status }) => status.phase !== 'Draft',
    );
    return Promise.all(
      requests.map(async (request): Promise<Dependent> => {
        const isLive =
          request.status.phase === 'Approved' || (await grantInForce(request, resources));
        return {
          effect: `The ${isLive ? 'export' : 'request for'} ${dnsNameOf(request.spec)} is withdrawn`,
          isRoutine: true,
          detach: writer => writer.delete(exportRequestKind, request.metadata),
        };
      }),
    );
  });

  // Those for the platform's namespaces do not end with one of the project's own.
  kinds.addDependents(projectKind, async ({ metadata: { name: project } }, resources) => {
    const own = (await resources.list(projectNamespaceKind, { project })).map(
      each => each.metadata.name,
    );
    return (await resources.list(exportRequestKind, { project }))
      .filter(request => !isDraft(request) && !own.includes(request.spec.namespace))
      .map(({ metadata, spec }) => ({
        effect: `The export ${dnsNameOf(spec)} is withdrawn`,
        isRoutine: true,
        detach: writer => writer.delete(exportRequestKind, metadata),
      }));
  });

  // A later project of the same name is another team.
  kinds.addDependents(projectKind, async ({ metadata: { name } }, resources) => {
    const requests = await resources.list(exportRequestKind, {
      where: ({ metadata, spec }) =>
        metadata.project !== name && Boolean(spec.projects?.includes(name)),
    });
    return requests.map(({ metadata, spec }) => ({
      effect: `It may no longer call ${dnsNameOf(spec)}`,
      isRoutine: true,
      async detach(writer) {
        const rest = { ...spec, projects: spec.projects?.filter(each => each !== name) };
        await keepDecision(exportRequestKind, metadata, writer, () =>
          writer.amend(exportRequestKind, metadata, rest),
        );
        const request = await writer.get(exportRequestKind, metadata);
        if (request) await narrowGrant(request, writer);
      },
    }));
  });

  kinds.addAdmissionCheck(clusterSetKind, async ({ input, previous }, resources) => {
    if (!previous || whyNoProjects(previous) || !whyNoProjects(input)) return;
    for (const request of await resources.list(exportRequestKind)) {
      if (!request.spec.clusters.some(each => previous.spec.clusters.includes(each))) continue;
      if (!(request.spec.projects ?? (await grantInForce(request, resources))?.spec.projects))
        continue;
      refuse(
        input.spec.network === 'flat' ? 'spec.network' : 'spec.exports',
        `${describeResource(request.kind, request.metadata)} admits only some projects, and this would let in every team. Withdraw it first, or have it approved without spec.projects`,
      );
    }
  });

  kinds.addEditEffects(clusterSetKind, async (before, after, resources) => {
    const leaving = before.spec.clusters.filter(name => !after.spec.clusters.includes(name));
    return (leaving.length ? await resources.list(exportRequestKind) : []).flatMap(
      ({ spec, status }) =>
        spec.clusters
          .filter(name => status.phase === 'Approved' && leaving.includes(name))
          .map(name => ({
            effect: `${name} stops exporting ${spec.service}.${spec.namespace} until it joins again`,
            detach: async () => {},
          })),
    );
  });

  kinds.addAdmissionCheck(
    projectNamespaceKind,
    async ({ input: { metadata, spec } }, resources) => {
      for (const request of await resources.list(exportRequestKind, inNamespace(metadata))) {
        if (isDraft(request)) continue;
        if (spec.mode === 'observe')
          refuse('spec.mode', `request "${request.metadata.name}" exports from it`);
        const dropped = request.spec.clusters.find(at => !spec.clusters.some(c => c.name === at));
        if (dropped) {
          refuse(
            'spec.clusters',
            `request "${request.metadata.name}" still exports from ${dropped}`,
          );
        }
      }
    },
  );
}
