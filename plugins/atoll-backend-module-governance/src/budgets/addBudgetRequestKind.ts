import {
  administers,
  AWAITING_APPROVAL,
  BudgetRequest,
  budgetRequestKind,
  Caller,
  projectKind,
  refuse,
  whyNotAskedAgain,
} from '@atoll/backstage-plugin-atoll-common';
import {
  AtollKindsExtensionPoint,
  notReady,
  ready,
  ReconcileResult,
  registerKind,
} from '@atoll/backstage-plugin-atoll-node';
import { isSame } from '@atoll/kube';
import { ConflictError } from '@backstage/errors';
import { admitBudgetRequest } from './admitBudgetRequest';
import { budgetActions, decisionOn } from './budgetActions';
import { grantedSpec } from './grantedSpec';
import { reviewView } from './reviewView';

/** Anyone who can sign in may ask, and each request notifies the platform admins. */
const MAX_WAITING = 10;

const askedForProject = (caller: Caller, { metadata, spec }: BudgetRequest) =>
  Boolean(spec.owner) && metadata.createdBy === caller.ref;

function judge(request: BudgetRequest): ReconcileResult<BudgetRequest['status']> {
  const { project, name, generation, updatedBy } = request.metadata;
  const link = `/atoll/requests/budget/${project}/${name}`;
  const what = request.spec.owner ? `the new project ${project}` : `more budget for ${project}`;
  const decision = decisionOn(request);
  if (!decision) {
    const title = `A request for ${what} awaits your approval`;
    const description = `${updatedBy}: ${request.spec.reason}`;
    return {
      ...notReady(AWAITING_APPROVAL, 'It awaits the approval of a platform admin'),
      status: { phase: 'Pending' },
      notices: [{ key: `asked ${generation}`, to: [], title, description, link }],
    };
  }
  const { verdict, by, comment, at } = decision;
  const description = `${verdict} by ${by}${comment ? `: ${comment}` : ''}`;
  const title = `Your request for ${what} was ${verdict.toLowerCase()}`;
  return {
    ...(verdict === 'Approved'
      ? ready(description)
      : notReady(verdict, `${description}. To ask again, change the request`)),
    status: { phase: verdict === 'Approved' ? verdict : 'Rejected' },
    notices: [{ key: `decided ${at}`, to: [updatedBy], title, description, link }],
  };
}

export function addBudgetRequestKind(kinds: AtollKindsExtensionPoint): void {
  kinds.addKind(
    registerKind(budgetRequestKind, {
      forbidWrite(caller, { input, previous }) {
        const project = (input ?? previous)?.metadata.project;
        const isForNewProject =
          (!input || input.spec.owner) && (!previous || askedForProject(caller, previous));
        if (administers(caller, project) || isForNewProject) return undefined;
        return `Only admins of project "${project}" may ask for its budget. To ask for a new project, name its owner`;
      },
      alsoReadableBy: askedForProject,
      async precheck({ input, previous }, { caller, resources, checkRefs }) {
        const waiting = await resources.list(budgetRequestKind, {
          where: each => each.metadata.createdBy === caller.ref && !decisionOn(each),
        });
        if (!previous && waiting.length >= MAX_WAITING)
          throw new ConflictError(
            `${MAX_WAITING} of your budget requests wait already. Withdraw one`,
          );
        const project = await resources.get(projectKind, { name: input.metadata.project ?? '' });
        const isAsked = !isSame(previous?.spec, input.spec) && !input.spec.owner;
        if (isAsked && project && isSame(project.spec, grantedSpec(input.spec, project.spec)))
          refuse('spec.clusters', 'the project has this budget already. Give the new, higher caps');
        const refused = previous && isSame(previous.spec, input.spec) && whyNotAskedAgain(previous);
        return { warnings: refused ? [refused] : await checkRefs([input.spec.owner]) };
      },
      admit: async ({ input }, resources) => void (await admitBudgetRequest(input, resources)),
      actions: budgetActions,
      views: { review: { read: reviewView } },
      reconcile: async request => judge(request),
    }),
  );

  kinds.addDependents(projectKind, async ({ metadata: { name: project } }, resources) =>
    (await resources.list(budgetRequestKind, { project })).map(({ metadata }) => ({
      effect: `Its budget request ${metadata.name} goes`,
      isRoutine: true,
      detach: writer => writer.delete(budgetRequestKind, metadata),
    })),
  );
}
