import {
  AtollApiError,
  budgetRequestFor,
  describeProblem,
} from '@atoll/backstage-plugin-atoll-common';
import { Alert } from '@backstage/ui';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import useDebounce from 'react-use/esm/useDebounce';
import { ASKS_A_CLUSTER } from '../api/LiveCache';
import { useHub } from '../api/queries';
import { BudgetOffer } from '../budgets/BudgetOffer';
import { lines } from '../layout/Facts';
import { WhoDecides } from '../requests/WhoDecides';
import { Answers, dryRun } from './dryRun';
import { answersOf, FieldProps } from './Picker';

const TYPING_MS = 400;

/** Shows, while the form is filled in, what the hub would say to it. Its value names the template. */
export function Check(field: FieldProps) {
  const hub = useHub();
  const template = String(field.formData);
  const typed = JSON.stringify(answersOf(field));
  const [settled, setSettled] = useState(typed);
  useDebounce(() => setSettled(typed), TYPING_MS, [typed]);
  const { data: warnings, error } = useQuery({
    queryKey: ['check', template, settled],
    queryFn: () => dryRun(template, JSON.parse(settled) as Answers, hub),
    placeholderData: keepPreviousData,
    gcTime: 0,
    ...ASKS_A_CLUSTER,
  });
  const problems = error instanceof AtollApiError ? error.problems : [];
  const [exporter] = answersOf(field).clusters ?? [];
  return (
    <>
      {template === 'export' && exporter && <WhoDecides cluster={exporter} />}
      {error ? (
        <Alert
          role="alert"
          status="danger"
          icon
          description={lines(problems.length ? problems.map(describeProblem) : [error.message])}
        />
      ) : (
        Boolean(warnings?.length) && <Alert status="warning" icon description={lines(warnings)} />
      )}
      <BudgetOffer request={budgetRequestFor(problems)} />
    </>
  );
}
