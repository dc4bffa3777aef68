import {
  administers,
  clusterSetKind,
  exportDecisionSchema,
  exportGrantKind,
  ExportRequest,
  ExportSource,
  isAuthorOf,
  parseInput,
  setOfCluster,
} from '@atoll/backstage-plugin-atoll-common';
import { ActionContext, ResourceAction, ResourceWriter } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, messageOf } from '@atoll/kube';
import { ConflictError } from '@backstage/errors';
import { isCoveredBy, sourceOf } from './exportSources';
import { grantsOf } from './grantsOf';

type Context = ActionContext<ExportRequest['spec'], ExportRequest['status']>;
type Action = ResourceAction<ExportRequest['spec'], ExportRequest['status']>;
type Verdict = NonNullable<ExportRequest['status']['decision']>['verdict'];

function readDecision({ caller, resource, input }: Context, verdict: Verdict) {
  const { generation } = resource.metadata;
  const { comment, ...reviewed } = parseInput(exportDecisionSchema, input ?? {});
  if ((reviewed.generation ?? generation) !== generation) {
    throw new ConflictError('The request has changed since you reviewed it. Look at it again');
  }
  const decision = { verdict, generation, by: caller.ref, at: new Date().toISOString(), comment };
  return { reviewed, status: { phase: verdict, decision } };
}

function readSources({ resource: { spec }, client }: Context): Promise<ExportSource[]> {
  const name = { namespace: spec.namespace, name: spec.service };
  const described = `Service ${spec.namespace}/${spec.service}`;
  return Promise.all(
    spec.clusters.map(async cluster => {
      const service = await (
        await client(cluster)
      )
        .get(builtinTypes.service, name)
        .catch((error: unknown) => {
          throw new ConflictError(`Cannot read ${described} on ${cluster}: ${messageOf(error)}`);
        });
      if (!service) {
        throw new ConflictError(
          `${described} does not exist on ${cluster}. An approval pins its ports and selector, so deploy it first`,
        );
      }
      if (service.spec?.type === 'ExternalName') {
        throw new ConflictError(
          `${described} on ${cluster} is an ExternalName, which cannot be exported`,
        );
      }
      return sourceOf(cluster, service);
    }),
  );
}

async function withdrawGrants(request: ExportRequest, resources: ResourceWriter) {
  for (const grant of await grantsOf(request, resources)) {
    await resources.delete(exportGrantKind, grant.metadata);
  }
}

const approve: Action = {
  forbid(caller, request) {
    if (isAuthorOf(caller, request))
      return 'Nobody approves their own request. Ask a platform admin';
    return caller.platformRole === 'admin'
      ? undefined
      : 'Only platform admins may approve an export';
  },
  async run(context) {
    const { caller, resource: request } = context;
    const { metadata, spec } = request;
    const { reviewed, status } = readDecision(context, 'Approved');
    if (Date.parse(spec.expiresAt ?? '') <= Date.now()) {
      throw new ConflictError(`The request expired at ${spec.expiresAt}`);
    }
    const sources = await readSources(context);
    if (reviewed.sources && !sources.every(each => isCoveredBy(reviewed.sources ?? [], each))) {
      throw new ConflictError('The Service has changed since you reviewed it. Look at it again');
    }

    return context.commit(async resources => {
      const sets = await resources.list(clusterSetKind);
      const set = setOfCluster(sets, spec.clusters[0] ?? '');
      if (!set || !spec.clusters.every(cluster => set.spec.clusters.includes(cluster))) {
        throw new ConflictError('The exporting clusters are no longer in one cluster set');
      }
      const { namespace, service, consumers, expiresAt } = spec;
      await withdrawGrants(request, resources);
      await resources.put(
        exportGrantKind,
        {
          metadata: {
            name: `${metadata.name}.${metadata.resourceVersion}`,
            project: metadata.project,
          },
          spec: {
            request: metadata.name,
            clusterSet: set.metadata.name,
            namespace,
            service,
            sources,
            consumers,
            expiresAt,
            approvedBy: caller.ref,
          },
        },
        { managedBy: `ExportRequest "${metadata.name}"` },
      );
      return { ...status, sources };
    });
  },
};

const reject: Action = {
  forbid: caller =>
    caller.platformRole === 'admin' ? undefined : 'Only platform admins may reject an export',
  async run(context) {
    const { metadata, status } = context.resource;
    if (status.phase === 'Approved' && status.observedGeneration === metadata.generation) {
      throw new ConflictError('The request is approved already. Revoke it instead');
    }
    const decided = readDecision(context, 'Rejected').status;
    return context.commit(async () => decided);
  },
};

const revoke: Action = {
  forbid: (caller, { metadata: { project } }) =>
    administers(caller, project)
      ? undefined
      : `Only admins of project "${project}" may revoke its exports`,
  run(context) {
    const request = context.resource;
    const decided = readDecision(context, 'Revoked').status;
    return context.commit(async resources => {
      if (request.status.phase !== 'Approved' && !(await grantsOf(request, resources)).length) {
        throw new ConflictError('The request is not approved, so there is nothing to revoke');
      }
      await withdrawGrants(request, resources);
      return decided;
    });
  },
};

export const decisionActions = { approve, reject, revoke };
