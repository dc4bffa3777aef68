import { budgetFormPath, budgetRequestFor } from '@atoll/backstage-plugin-atoll-common';
import { ButtonLink } from '@backstage/ui';
import { useCaller } from '../api/queries';
import { pathOf, useAtollPath } from '../resources/ResourceLink';

export const NEW_PROJECT_FORM = 'requests/budget';

/** The next step after a refusal for lack of budget. A platform admin need not ask. */
export function BudgetOffer({ request }: { request: ReturnType<typeof budgetRequestFor> }) {
  const pathTo = useAtollPath();
  const isAdmin = useCaller()?.platformRole === 'admin';
  if (!request) return null;
  const { project } = request.metadata;
  const path = isAdmin
    ? pathOf('Project', { name: project })
    : budgetFormPath(project, request.spec.clusters);
  return (
    <div>
      <ButtonLink variant="primary" href={pathTo(path)}>
        {isAdmin ? "Open the project's budget" : 'Ask for the budget'}
      </ButtonLink>
    </div>
  );
}
