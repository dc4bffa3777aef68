import { expect, test } from 'vitest';
import { explainMachines } from './explainMachines';

const machine = (name, ...lines) => ({
  metadata: { name },
  status: { conditions: [{ type: 'Ready', status: 'False', message: lines.join('\n') }] },
});
const NO_ID = 'Waiting for LabMachine to report spec.providerID';
const NO_CNI = ['* NodeHealthy:', '  * Node.Ready: runtime network not ready: no CNI'];

test('a cause is given without what only follows from it', () => {
  const lines = [
    '* InfrastructureReady: No capacity in zone b',
    `* NodeHealthy: ${NO_ID}`,
    `* Control plane components: ${NO_ID}`,
  ];
  expect(explainMachines([machine('a', ...lines)])).toEqual(['Machine a: No capacity in zone b']);
});

test('machines with one cause share a line, and those that only wait have none', () => {
  const waiting = machine(
    'w',
    '* NodeHealthy: Waiting for Cluster control plane to be initialized',
  );
  expect(explainMachines([machine('b', ...NO_CNI), waiting, machine('a', ...NO_CNI)])).toEqual([
    'Machine a and 1 more: runtime network not ready: no CNI',
  ]);
});
