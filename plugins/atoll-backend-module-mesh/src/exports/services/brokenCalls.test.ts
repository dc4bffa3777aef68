import { expect, test } from 'vitest';
import { brokenCalls } from './brokenCalls';

const cut = { nodes: 'cut' };

test.each([
  [{ east: { dns: 'dead' } }, ['west'], ['east: DNS: dead']],
  [{ west: { dns: 'dead' } }, ['west'], []],
  [{ east: cut, west: cut, north: cut }, ['west'], ['east: cut', 'west: cut']],
  [{ east: cut }, ['east'], []],
  [{ east: { tunnels: ['west'] } }, ['west'], ['east has no tunnel to west']],
  [{ east: { tunnels: ['west'] }, west: cut }, ['west', 'north'], []],
])('with the faults %j, what keeps east from a service of %j', (faults, exporters, expected) => {
  const members = Object.entries(faults).map(([name, each]) => ({ name, faults: each }));
  expect(brokenCalls(members, { exporters, importers: ['east'] })).toEqual(expected);
});
