import { GATEWAY_LABEL } from '@atoll/broker';
import { expect, test } from 'vitest';
import { pickGateways } from './labelGateways';
import { POOL_LABEL } from './poolOf';

const node = (name, { label, ready = 'True', unschedulable } = {}) => ({
  metadata: { name, labels: { [POOL_LABEL]: name.slice(0, -1), [GATEWAY_LABEL]: label } },
  spec: { unschedulable },
  status: { conditions: [{ type: 'Ready', status: ready }] },
});
const APPS = { name: 'apps', replicas: 3 };

test.each([
  [
    'two workers',
    [node('apps3'), node('apps1'), node('apps2'), node('control1')],
    [APPS],
    'apps1,apps2',
  ],
  [
    'from the marked pool alone',
    [node('apps1'), node('edge1')],
    [APPS, { name: 'edge', replicas: 1, gateway: true }],
    'edge1',
  ],
  ['the control plane, without workers', [node('control1')], [], 'control1'],
  [
    'none for a gateway that is down',
    [
      node('apps1', { label: 'true', ready: 'False' }),
      node('apps2', { label: 'true' }),
      node('apps3'),
    ],
    [APPS],
    '',
  ],
  [
    'one for a gateway that is drained',
    [
      node('apps1', { label: 'true', unschedulable: true }),
      node('apps2', { label: 'true' }),
      node('apps3'),
    ],
    [APPS],
    'apps3',
  ],
  [
    'none that someone has ruled out',
    [node('apps1', { label: 'false' }), node('apps2')],
    [APPS],
    'apps2',
  ],
])('picks %s', (_, nodes, pools, expected) => {
  expect(
    pickGateways(nodes, pools)
      .map(each => each.metadata.name)
      .join(),
  ).toBe(expected);
});
