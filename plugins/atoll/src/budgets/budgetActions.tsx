import { BudgetRequest, budgetRequestKind } from '@atoll/backstage-plugin-atoll-common';
import { FormDialog } from '../forms/FormDialog';
import { Action } from '../layout/Actions';
import { DECISIONS } from '../requests/DecisionDialog';
import { BudgetFacts } from './BudgetFacts';

export const budgetTitle = ({ metadata, spec }: BudgetRequest) =>
  spec.owner ? `A new project, ${metadata.project}` : `Budget for ${metadata.project}`;

/** What the caller may decide on a request as it stands. */
export function budgetActions(request: BudgetRequest, verbs: string[]) {
  const { metadata, status } = request;
  const decide = (verb: 'approve' | 'reject', isDue: boolean): Action | false =>
    isDue &&
    verbs.includes(verb) && {
      label: DECISIONS[verb],
      look: verb === 'approve' && status.phase === 'Pending' ? 'primary' : undefined,
      open: close => (
        <FormDialog
          title={`${DECISIONS[verb]}: ${budgetTitle(request)}`}
          initial={{ generation: metadata.generation }}
          fields={() => [{ path: 'comment', label: 'Comment' }]}
          submitLabel={DECISIONS[verb]}
          isDestructive={verb === 'reject'}
          submit={async (body, hub) =>
            void (await hub.act(budgetRequestKind, metadata, verb, body))
          }
          onClose={close}
        >
          <BudgetFacts request={request} />
        </FormDialog>
      ),
    };
  return [
    decide('reject', status.phase === 'Pending'),
    decide('approve', status.phase !== 'Approved'),
  ];
}
