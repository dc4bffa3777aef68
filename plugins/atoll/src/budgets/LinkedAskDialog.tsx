import { budgetRequestKind } from '@atoll/backstage-plugin-atoll-common';
import attempt from 'lodash/attempt';
import { useNavigate, useSearchParams } from 'react-router-dom';
import { useAtollPath } from '../resources/ResourceLink';
import { AskDialog } from './AskDialog';

/** The form as a link has filled it in. What it cannot read of the link, it leaves empty. */
export function LinkedAskDialog() {
  const [query] = useSearchParams();
  const [navigate, pathTo] = [useNavigate(), useAtollPath()];
  const clusters = attempt((): unknown => JSON.parse(query.get('clusters') ?? '[]'));
  return (
    <AskDialog
      project={query.get('project') ?? undefined}
      clusters={budgetRequestKind.spec.safeParse({ clusters, reason: '-' }).data?.clusters}
      onClose={() => navigate(pathTo('requests'), { replace: true })}
    />
  );
}
