import { ClusterSet } from '@atoll/backstage-plugin-atoll-common';
import { ToggleButton, ToggleButtonGroup } from '@backstage/ui';
import { Note, Notice, Spread } from '../layout/boxes';
import { useUrlState } from '../tables/useUrlState';
import { MAX_IN_GRAPH, SetGraph } from './SetGraph';
import { SetMatrix } from './SetMatrix';

/** A graph, or for a large set a matrix. */
export function Topology({ set }: { set: ClusterSet }) {
  const url = useUrlState(`matrix-${set.metadata.name}`);
  const { length } = set.spec.clusters;
  if (!length) return <Notice>It has no members yet.</Notice>;
  if (length > MAX_IN_GRAPH) return <SetMatrix set={set} />;
  const isMatrix = Boolean(url.get('on'));
  return (
    <>
      {isMatrix ? <SetMatrix set={set} /> : <SetGraph set={set} />}
      <Spread>
        <div>
          <Note>
            {!isMatrix && set.spec.cable !== 'none' && 'Under each cluster is its active gateway.'}
          </Note>
        </div>
        <ToggleButtonGroup
          aria-label="View"
          selectionMode="single"
          disallowEmptySelection
          selectedKeys={[isMatrix ? 'matrix' : 'graph']}
          onSelectionChange={keys => url.set({ on: Number(keys.has('matrix')) })}
        >
          <ToggleButton id="graph">Graph</ToggleButton>
          <ToggleButton id="matrix">Matrix</ToggleButton>
        </ToggleButtonGroup>
      </Spread>
    </>
  );
}
