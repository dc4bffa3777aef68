import { afterAll, beforeAll } from 'vitest';
import { DEFAULT_CLUSTERS } from '../../lab';
import { openDemo } from '../demo/openDemo';
import { openMesh } from '../mesh/openMesh';

/**
 * The lab of `npm start`, with `east` and `west` on other pod networks. Each has a worker, and two
 * gateways unless it is given one.
 */
export function openNetworks(changes) {
  const shared = {};
  const [global, ...members] = DEFAULT_CLUSTERS.filter(({ name }) => name !== 'edge');
  const clusters = members.map(spec => {
    const { gateways = 2, ...change } = changes[spec.name];
    const nodes = Array.from({ length: gateways }, (_, n) => ({
      name: `${spec.name}-gateway-${n + 1}`,
      gateway: true,
    }));
    return { ...spec, ...change, nodes: [...nodes, { name: `${spec.name}-worker-1` }] };
  });
  beforeAll(async () => {
    shared.demo = await openDemo({ clusters: [global, ...clusters] });
    shared.mesh = await openMesh(shared.demo);
  });
  afterAll(() => shared.demo?.close());
  return shared;
}
