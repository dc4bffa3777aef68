import {
  clusterKind,
  exportedServiceKind,
  projectKind,
  projectNamespaceKind,
  ResourceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { Box, Text } from '@backstage/ui';
import { usePage } from '../api/queries';
import { AtollLink, pathOf } from '../resources/ResourceLink';

const GRID = {
  display: 'grid',
  gridTemplateColumns: 'repeat(auto-fit, minmax(110px, 1fr))',
  gap: 'var(--bui-space-4)',
};

function Total({ kind, noun }: { kind: ResourceKind; noun: string }) {
  const total = usePage(kind, { limit: 0 }).data?.total;
  return (
    <Box bg="neutral" p="4" style={{ borderRadius: 'var(--bui-radius-3)' }}>
      <Text as="div" variant="title-medium" weight="bold">
        {total?.toLocaleString('en') ?? '–'}
      </Text>
      <AtollLink to={pathOf(kind.kind)}>{total === 1 ? noun : `${noun}s`}</AtollLink>
    </Box>
  );
}

/** How many of each the caller may see. */
export const Totals = () => (
  <div style={GRID}>
    <Total kind={clusterKind} noun="Cluster" />
    <Total kind={projectKind} noun="Project" />
    <Total kind={projectNamespaceKind} noun="Namespace" />
    <Total kind={exportedServiceKind} noun="Service" />
  </div>
);
