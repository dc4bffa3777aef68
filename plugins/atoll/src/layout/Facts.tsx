import { Text } from '@backstage/ui';
import { Fragment, ReactNode } from 'react';

const GRID = {
  display: 'grid',
  gridTemplateColumns: 'max-content 1fr',
  gap: '8px 24px',
  margin: 0,
};

/** Labelled values. Those that are missing are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl style={{ ...GRID, alignItems: 'baseline' }}>
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <Fragment key={label}>
            <dt>
              <Text color="secondary">{label}</Text>
            </dt>
            <dd style={{ margin: 0, overflowWrap: 'anywhere' }}>
              <Text as="div">{value}</Text>
            </dd>
          </Fragment>
        ))}
    </dl>
  );
}
