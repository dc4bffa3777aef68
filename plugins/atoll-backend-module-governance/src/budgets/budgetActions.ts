import {
  BudgetRequest,
  exportDecisionSchema,
  isAuthorOf,
  parseInput,
  projectKind,
  refuse,
} from '@atoll/backstage-plugin-atoll-common';
import { ActionContext, ResourceAction, ResourceWriter } from '@atoll/backstage-plugin-atoll-node';
import { ConflictError } from '@backstage/errors';
import { admitBudgetRequest } from './admitBudgetRequest';

type Context = ActionContext<BudgetRequest['spec'], BudgetRequest['status']>;
type Action = ResourceAction<BudgetRequest['spec'], BudgetRequest['status']>;

const decisionSchema = exportDecisionSchema.pick({ generation: true, comment: true });
const NOT_THEIRS = 'Only platform admins may decide on a budget';

/** The decision on the request as it stands. A changed one waits again. */
export const decisionOn = ({ metadata, status: { decision } }: BudgetRequest) =>
  decision?.generation === metadata.generation ? decision : undefined;

function decide(
  { caller, resource, input, commit }: Context,
  verdict: 'Approved' | 'Rejected',
  carryOut?: (resources: ResourceWriter) => Promise<void>,
) {
  const { generation } = resource.metadata;
  const { comment, generation: reviewed } = parseInput(decisionSchema, input ?? {});
  if (!reviewed && carryOut)
    refuse('generation', 'is required: an approval names what was reviewed');
  if ((reviewed ?? generation) !== generation)
    throw new ConflictError('The request has changed since you reviewed it. Look at it again');
  if (decisionOn(resource)?.verdict === 'Approved')
    throw new ConflictError("It is approved already. To take that back, edit the project's budget");
  const decision = { verdict, generation, by: caller.ref, at: new Date().toISOString(), comment };
  return commit(async resources => {
    await carryOut?.(resources);
    return { phase: verdict, decision };
  }, comment);
}

const approve: Action = {
  hasDryRun: true,
  async forbid({ caller }, request) {
    if (caller.platformRole !== 'admin') return NOT_THEIRS;
    return isAuthorOf(caller, request)
      ? 'Nobody approves their own request. Ask another platform admin, or edit the budget yourself'
      : undefined;
  },
  run: context =>
    decide(context, 'Approved', async resources => {
      const { resource: request } = context;
      const metadata = { name: request.metadata.project ?? '' };
      const spec = await admitBudgetRequest(request, resources);
      if (request.spec.owner) await resources.put(projectKind, { metadata, spec }, {});
      else await resources.amend(projectKind, metadata, spec, { admit: true });
    }),
};

const reject: Action = {
  hasDryRun: true,
  forbid: async ({ caller }) => (caller.platformRole === 'admin' ? undefined : NOT_THEIRS),
  run: context => decide(context, 'Rejected'),
};

export const budgetActions = { approve, reject };
