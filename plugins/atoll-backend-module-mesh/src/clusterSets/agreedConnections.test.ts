import { expect, test } from 'vitest';
import { agreedConnections } from './agreedConnections';

const report = (cluster, states) => ({
  cluster,
  connections: Object.entries(states).map(([peer, state]) => ({ cluster: peer, state })),
});

test('a tunnel is down when its other end says so, and no other tunnel is', () => {
  const west = report('west', { east: 'Connected', north: 'Connected', south: 'BothBehindNat' });
  const others = [
    report('east', { west: 'Down' }),
    report('north', { west: 'Connected', east: 'Down' }),
    report('south', { west: 'Down' }),
  ];
  expect(agreedConnections(west, others).map(each => each.state)).toEqual([
    'Down',
    'Connected',
    'BothBehindNat',
  ]);
});

test('a dead member is down also where both have public addresses', () => {
  const [west, east] = [
    report('west', { east: 'Connected' }),
    report('east', { west: 'BothBehindNat' }),
  ];
  expect(agreedConnections(west, [east])).toEqual([{ cluster: 'east', state: 'Down' }]);
});
