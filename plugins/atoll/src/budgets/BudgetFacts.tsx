import {
  BudgetLine,
  BudgetRequest,
  budgetRequestKind,
  BudgetReview,
  parseQuantity,
} from '@atoll/backstage-plugin-atoll-common';
import { useView } from '../api/queries';
import { Note, Stack } from '../layout/boxes';
import { Facts } from '../layout/Facts';
import { Loaded } from '../layout/Loaded';
import { Status } from '../layout/Status';
import { decisionFact } from '../requests/Decided';
import { formatMemory, shortRef } from '../resources/formatting';

const amountOf = (quantity = '0') => parseQuantity(quantity) ?? 0n;

function Line({ line, isNew }: { line: BudgetLine; isNew: boolean }) {
  const { key, asked, budget, allocated, used, free, capacity, promised } = line;
  const rounded = (amount?: string) => (key.endsWith('memory') ? formatMemory(amount) : amount);
  const added = amountOf(asked) - amountOf(budget);
  const notes = [
    !isNew && `The project has allocated ${allocated ?? 0}, and uses ${used ?? 0}.`,
    free && `The cluster has ${rounded(free)} free of ${rounded(capacity)}.`,
    promised && `All budgets there add up to ${promised}.`,
  ];
  return (
    <div>
      {key}: {isNew ? '' : `from ${budget ?? 'no limit'} to `}
      <strong>{asked ?? 'no limit'}</strong>
      <Note>{notes.filter(Boolean).join(' ')}</Note>
      {asked && added < 0n && <Status tone="warning">The budget is higher by now</Status>}
      {!asked && free && <Status tone="warning">The project could take all of it</Status>}
      {free && added > amountOf(free) && <Status tone="warning">It adds more than is free</Status>}
    </div>
  );
}

/** What an approval changes, beside the project's use and the clusters' room. */
export function BudgetFacts({ request: { metadata, spec, status } }: { request: BudgetRequest }) {
  const version = `${metadata.generation} ${status.phase}`;
  const review = useView<BudgetReview>(budgetRequestKind, metadata, 'review', { version });
  const perCluster = ({ items }: BudgetReview) =>
    items.map(
      ({ cluster, isNew, lines, problem }) =>
        [
          `On ${cluster}`,
          <Stack key={cluster}>
            {lines.map(line => (
              <Line key={line.key} line={line} isNew={isNew} />
            ))}
            <Note>{isNew && !spec.owner && 'The project is not on this cluster yet.'}</Note>
            <Note>{problem && `Its free capacity is not known: ${problem}`}</Note>
          </Stack>,
        ] as const,
    );
  return (
    <Loaded query={review}>
      {data => (
        <Facts
          facts={{
            Project: `${metadata.project}${spec.owner ? `, a new one for ${shortRef(spec.owner)}` : ''}`,
            'Asked by': shortRef(metadata.updatedBy),
            Reason: spec.reason,
            ...Object.fromEntries(perCluster(data)),
            ...decisionFact(metadata.generation, status.decision),
          }}
        />
      )}
    </Loaded>
  );
}
