import { expect, test } from 'vitest';
import { tunnelProblem } from './tunnelProblem';

const active = { cluster: 'east', node: 'a', term: 1, port: 4500, connectedTo: ['west'] };
const standby = { cluster: 'east', node: 'b', cables: ['ipsec', 'vxlan'] };
const problemWith = change =>
  tunnelProblem('east', ['east', 'west'], {
    gateways: [{ ...active, cables: ['ipsec'], ...change }, standby],
    tunnels: [],
  });

test('a change of cable is over only when the standbys that answer have left the old one too', () => {
  expect(problemWith({ cables: ['ipsec', 'vxlan'] })).toMatch(
    /gateway a still uses the cable vxlan.*UDP 4500/,
  );
  expect(problemWith({ changingStandbys: ['b'] })).toContain(
    'gateway b still uses the cable vxlan',
  );
  expect(problemWith({})).toBeUndefined();
});
