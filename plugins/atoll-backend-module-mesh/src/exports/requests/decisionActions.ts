import {
  administers,
  exportDecisionSchema,
  ExportRequest,
  exportRequestKind,
  isApprover,
  isAuthorOf,
  isDraft,
  parseInput,
  refuse,
} from '@atoll/backstage-plugin-atoll-common';
import {
  ActionContext,
  RequestContext,
  ResourceAction,
  setOf,
} from '@atoll/backstage-plugin-atoll-node';
import { ConflictError } from '@backstage/errors';
import { checkNamespaces } from './checkNamespaces';
import { isCoveredBy, widening } from './exportSources';
import { grantInForce, narrowGrant, replaceGrant } from './grants';
import { endOf } from './grantScope';
import { keepDecision } from './keepDecision';
import { whyNoProjects } from './projectLimits';
import { readSources } from './readSources';

type Context = ActionContext<ExportRequest['spec'], ExportRequest['status']>;
type Action = ResourceAction<ExportRequest['spec'], ExportRequest['status']>;
type Verdict = NonNullable<ExportRequest['status']['decision']>['verdict'];

function readDecision({ caller, resource, input }: Context, verdict: Verdict) {
  const { generation } = resource.metadata;
  const { comment, ...given } = parseInput(exportDecisionSchema, input ?? {});
  if (isDraft(resource))
    throw new ConflictError("It is a draft. One of the project's admins must submit it first");
  if ((given.generation ?? generation) !== generation) {
    throw new ConflictError('The request has changed since you reviewed it. Look at it again');
  }
  if (given.at && verdict !== 'Revoked') refuse('at', 'is only for a revocation');
  const decision = { verdict, generation, by: caller.ref, at: new Date().toISOString(), comment };
  const detail = [given.at ? `With effect from ${given.at}` : `Generation ${generation}`, comment]
    .filter(Boolean)
    .join(': ');
  return { given, detail, status: { phase: verdict, decision } };
}

async function onlyApprovers(
  { caller, resources }: RequestContext,
  { spec }: ExportRequest,
): Promise<string | undefined> {
  const approvers = (await setOf(resources, spec.clusters[0] ?? ''))?.spec.approvers;
  return isApprover(caller, approvers)
    ? undefined
    : `Only ${approvers?.join(', ') ?? 'platform admins'} may decide this export`;
}

const approve: Action = {
  hasDryRun: true,
  forbid: async (context, request) =>
    isAuthorOf(context.caller, request)
      ? 'Nobody approves their own request. Ask another approver'
      : onlyApprovers(context, request),
  async run(context) {
    const { caller, resource: request } = context;
    const { metadata, spec } = request;
    const { given, detail, status } = readDecision(context, 'Approved');
    if (!given.generation) refuse('generation', 'is required: an approval names what was reviewed');
    if (endOf(spec) <= Date.now())
      throw new ConflictError(`The request expired at ${spec.expiresAt}`);
    await checkNamespaces(request, context);
    const sources = await readSources(spec, context);
    // A wider Service gets a new generation, but the hub may not have seen it yet.
    const isUnseen = given.sources
      ? !sources.every(each => isCoveredBy(given.sources ?? [], each))
      : widening(request.status.shownSources, sources);
    if (isUnseen) {
      throw new ConflictError('The Service has changed since you reviewed it. Look at it again');
    }

    return context.commit(async resources => {
      const set = await setOf(resources, spec.clusters[0] ?? '');
      if (!set || !spec.clusters.every(cluster => set.spec.clusters.includes(cluster))) {
        throw new ConflictError('The exporting clusters are no longer in one cluster set');
      }
      const unenforceable = spec.projects && whyNoProjects(set);
      if (unenforceable) refuse('spec.projects', unenforceable);
      const { namespace, service, consumers, projects, expiresAt } = spec;
      const scope = {
        clusterSet: set.metadata.name,
        namespace,
        service,
        sources,
        consumers,
        projects,
        expiresAt,
      };
      await replaceGrant(
        request,
        { ...scope, request: metadata.name, approvedBy: caller.ref },
        resources,
      );
      return { ...status, sources };
    }, detail);
  },
};

const reject: Action = {
  hasDryRun: true,
  forbid: onlyApprovers,
  async run(context) {
    const { metadata, status } = context.resource;
    const { detail, status: decided } = readDecision(context, 'Rejected');
    if (
      status.phase === 'Approved' &&
      [metadata.generation, 0].includes(status.observedGeneration ?? -1)
    ) {
      throw new ConflictError('The request is approved already. Revoke it instead');
    }
    return context.commit(async () => decided, detail);
  },
};

const revoke: Action = {
  hasDryRun: true,
  async forbid(context, request) {
    const { project } = request.metadata;
    if (administers(context.caller, project) || !(await onlyApprovers(context, request)))
      return undefined;
    return `Only approvers and admins of project "${project}" may revoke its exports`;
  },
  run(context) {
    const request = context.resource;
    const { given, detail, status } = readDecision(context, 'Revoked');
    const { at } = given;
    if (at && Date.parse(at) <= Date.now()) refuse('at', 'is in the past');
    return context.commit(async resources => {
      const grant = await grantInForce(request, resources);
      const { namespace, service, clusters } = request.spec;
      const set = await setOf(resources, clusters[0] ?? '');
      const endsStray =
        !at &&
        set?.status.strayGrants?.some(
          each => each.namespace === namespace && each.service === service,
        );
      if (request.status.phase !== 'Approved' && !grant && !endsStray) {
        throw new ConflictError('The request is not approved, so there is nothing to revoke');
      }
      if (!at) {
        await replaceGrant(request, undefined, resources);
        return status;
      }
      if (Date.parse(at) >= endOf(grant?.spec ?? request.spec))
        refuse('at', 'is not before the export expires');
      const spec = { ...request.spec, expiresAt: at };
      await keepDecision(exportRequestKind, request.metadata, resources, () =>
        resources.amend(exportRequestKind, request.metadata, spec),
      );
      await narrowGrant({ ...request, spec }, resources);
      return { notice: { at, by: status.decision.by, comment: status.decision.comment } };
    }, detail);
  },
};

export const decisionActions = { approve, reject, revoke };
