import { KindSummary, ResourceName } from '@atoll/backstage-plugin-atoll-common';
import { Button } from '@backstage/ui';
import { useView } from '../api/queries';
import { Spread } from '../layout/boxes';
import { Finding, Findings } from '../layout/Findings';
import { Loaded } from '../layout/Loaded';
import { Status } from '../layout/Status';

interface DiagnosisProps {
  kind: KindSummary;
  name: ResourceName;
  view: string;
  query?: Record<string, string>;
  verdicts: [passed: string, failed: string];
}

/** Checks the real clusters once, and again when asked. What passed is folded away. */
export function Diagnosis({ kind, name, view, query, verdicts }: DiagnosisProps) {
  const diagnosis = useView<{ items: Finding[] }>(kind, name, view, query);
  return (
    <Loaded query={diagnosis}>
      {({ items }) => {
        const isBroken = items.some(each => each.status === 'failed');
        const passed = items.filter(each => each.status === 'passed');
        return (
          <>
            <Spread>
              <div role="status">
                <Status tone={isBroken ? 'bad' : 'good'}>{verdicts[Number(isBroken)]}</Status>
              </div>
              <Button
                variant="secondary"
                isPending={diagnosis.isFetching}
                onPress={() => void diagnosis.refetch()}
              >
                Check again
              </Button>
            </Spread>
            {passed.length < items.length && (
              <Findings findings={items.filter(each => each.status !== 'passed')} />
            )}
            {passed.length > 0 && (
              <details>
                <summary style={{ cursor: 'pointer', marginBottom: 8 }}>
                  {passed.length === 1 ? 'One check passed' : `${passed.length} checks passed`}
                </summary>
                <Findings findings={passed} />
              </details>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
