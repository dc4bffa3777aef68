import { describe } from 'vitest';
import { openNetworks } from '../e2e/networks/openNetworks';
import { testCalls, testPowerCut } from '../e2e/networks/testCalls';
import { testModes } from '../e2e/networks/testModes';
import { CALICO_IS_UP, KINDNET_IS_UP, testCniRestart } from './testCniRestart';
import { testConformance } from './testConformance';
import { testIsolation } from './testIsolation';

const shared = openNetworks({
  east: { network: 'canal', gateways: 1 },
  west: { network: 'kindnet' },
});

describe('calls', () => {
  testCalls(shared, { east: 'canal', west: 'kindnet' });
  testIsolation(shared);
});
describe('failures', () => {
  testCniRestart(shared, 'east', CALICO_IS_UP);
  testCniRestart(shared, 'west', KINDNET_IS_UP);
  testPowerCut(shared, 'west');
});
describe('modes', () => testModes(shared));
describe('conformance', () => testConformance(shared));
