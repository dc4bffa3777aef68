import {
  AccessApproval,
  accessDecisionSchema,
  AccessParty,
  AccessRequest,
  accessRequestKind,
  DecisionRecord,
  isAuthorOf,
  parseInput,
  refuse,
} from '@atoll/backstage-plugin-atoll-common';
import {
  ActionContext,
  RequestContext,
  ResourceAction,
  ResourceWriter,
} from '@atoll/backstage-plugin-atoll-node';
import { ConflictError } from '@backstage/errors';
import { MeshConfig } from '../../readMeshConfig';
import { checkNamespaces } from '../requests/checkNamespaces';
import { endOf } from '../requests/grantScope';
import { whyNoProjects } from '../requests/projectLimits';
import { readAccess, settleAccess } from './accessGrants';
import { asDecided } from './judgeAccess';
import { describeParty, partiesOf } from './partiesOf';

type Spec = AccessRequest['spec'];
type Context = ActionContext<Spec, AccessRequest['status']>;
type Action = ResourceAction<Spec, AccessRequest['status']>;

function readDecision({ caller, resource, input }: Context, verdict: DecisionRecord['verdict']) {
  const { generation } = resource.metadata;
  const { comment, at, expiresAt, ...given } = parseInput(accessDecisionSchema, input ?? {});
  if (verdict === 'Approved' && !given.generation)
    refuse('generation', 'is required: an approval names what was reviewed');
  if ((given.generation ?? generation) !== generation)
    throw new ConflictError('The request has changed since you reviewed it. Look at it again');
  if (at && verdict !== 'Revoked') refuse('at', 'is only for a revocation');
  if (expiresAt && verdict !== 'Approved') refuse('expiresAt', 'is only for an approval');
  const [field, end] = at ? ['at', at] : ['expiresAt', expiresAt];
  if (end && Date.parse(end) <= Date.now()) refuse(field, 'is in the past');
  const { spec } = asDecided(resource);
  if (end && Date.parse(end) > endOf(spec))
    refuse(field, `is after ${spec.expiresAt}, when the request ends`);
  const decision = { verdict, generation, by: caller.ref, at: new Date().toISOString(), comment };
  const detail = [end ? `Until ${end}` : `Generation ${generation}`, comment]
    .filter(Boolean)
    .join(': ');
  return { decision, detail, end };
}

/** Stores a decision with what follows from it, and gives the status fields that the history shows. */
async function record(
  { metadata }: AccessRequest,
  { end, ...status }: Pick<AccessRequest['status'], 'decision' | 'approvals'> & { end?: string },
  resources: ResourceWriter,
) {
  const cut = end && { cut: { generation: metadata.generation, at: end } };
  await resources.patchStatus(accessRequestKind, metadata, { ...status, ...cut });
  await settleAccess(metadata, resources);
  const settled = await resources.get(accessRequestKind, metadata);
  const verdict = settled && (await readAccess(settled, resources)).verdict;
  return {
    phase: verdict?.phase,
    awaiting: verdict?.awaiting,
    admitted: verdict?.grant?.consumers ?? [],
    grantEndsAt: verdict?.grant?.expiresAt,
  };
}

export function accessActions(config: MeshConfig): Record<string, Action> {
  /** The request as it stands now, which its status may not show yet. */
  async function standingOf(
    { caller, resources }: Pick<RequestContext, 'caller' | 'resources'>,
    request: AccessRequest,
  ) {
    const { set, offer, verdict } = await readAccess(request, resources);
    const standing = {
      serviceProject: offer?.project ?? request.status.serviceProject,
      outside: verdict.outside,
      approvers: set?.spec.approvers,
    };
    const parties = partiesOf(caller, request.spec, standing, config);
    // Two people decide the two things.
    const other = (party: AccessParty) => (party === 'owners' ? 'approvers' : 'owners');
    const turn = parties.find(
      party =>
        verdict.awaiting.includes(party) &&
        (!verdict.outside.length || verdict.approvals[other(party)]?.by !== caller.ref),
    );
    const describe = (party: AccessParty) => describeParty(party, request.spec, standing, config);
    return { set, offer, verdict, parties, turn, describe };
  }

  async function forbidDecision(context: RequestContext, request: AccessRequest) {
    if (isAuthorOf(context.caller, request))
      return 'Nobody decides their own request. Ask another admin';
    const { verdict, parties, turn, describe } = await standingOf(context, request);
    const [awaited = 'owners'] = verdict.awaiting;
    if (turn || (parties.length && !verdict.awaiting.length)) return undefined;
    return parties.includes(awaited)
      ? `You have given one of its two approvals. The other needs a second person: ${describe(awaited)}`
      : `It is decided by ${describe(awaited)}`;
  }

  const approve: Action = {
    hasDryRun: true,
    forbid: forbidDecision,
    async run(context) {
      const { caller, resource: request } = context;
      const { spec } = asDecided(request);
      const { decision, detail, end } = readDecision(context, 'Approved');
      if (endOf(spec) <= Date.now())
        throw new ConflictError(`The request expired at ${spec.expiresAt}`);
      const { offer: seen } = await standingOf(context, request);
      if (seen) {
        const { namespace, sources } = seen.grant;
        const where = {
          namespace,
          clusters: sources.map(each => each.cluster),
          consumers: spec.clusters,
        };
        await checkNamespaces({ metadata: { project: seen.project }, spec: where }, context);
      }

      return context.commit(async resources => {
        const { set, offer, verdict, turn } = await standingOf({ caller, resources }, request);
        if (!set || !offer) throw new ConflictError(`${spec.service} is not exported now`);
        const unenforceable = whyNoProjects(set);
        if (unenforceable) refuse('spec.clusters', unenforceable);
        if (!turn) throw new ConflictError('The request is approved already');
        const approval: AccessApproval = {
          ...{ by: decision.by, at: decision.at, comment: decision.comment, export: offer.uid },
          clusters: turn === 'owners' ? spec.clusters : verdict.outside,
          expiresAt: spec.expiresAt,
        };
        const approvals = { ...verdict.approvals, [turn]: approval };
        return record(request, { decision, approvals, end }, resources);
      }, detail);
    },
  };

  const reject: Action = {
    hasDryRun: true,
    forbid: forbidDecision,
    async run(context) {
      const { decision, detail } = readDecision(context, 'Rejected');
      if (!(await standingOf(context, context.resource)).turn)
        throw new ConflictError('The request is approved already. Revoke it instead');
      return context.commit(resources => record(context.resource, { decision }, resources), detail);
    },
  };

  const revoke: Action = {
    hasDryRun: true,
    async forbid(context, request) {
      const { parties, describe } = await standingOf(context, request);
      return parties.length
        ? undefined
        : `It is revoked by ${describe('owners')}. To give up the access, delete the request`;
    },
    async run(context) {
      const request = context.resource;
      const { decision, detail, end } = readDecision(context, 'Revoked');
      const { verdict } = await standingOf(context, request);
      if (!Object.keys(verdict.approvals).length)
        throw new ConflictError('The request is not approved, so there is nothing to revoke');
      const change = end ? { end } : { decision, approvals: {} };
      return context.commit(
        async resources => ({
          ...(await record(request, change, resources)),
          ...(end && { notice: { at: end, by: decision.by, comment: decision.comment } }),
        }),
        detail,
      );
    },
  };

  return { approve, reject, revoke };
}
