import { expect, test } from 'vitest';
import { findNameClash } from './nameOwnership';

const claim = (project, cluster) => ({
  metadata: { name: 'web', project },
  spec: { clusters: [{ name: cluster }] },
});

test('two projects may share a name only on clusters that share no set', () => {
  const claims = [claim('shop', 'east'), claim('blog', 'west')];
  expect(findNameClash(claims, [])).toBeUndefined();
  expect(findNameClash(claims, [{ name: 'lab', clusters: ['east'] }])).toBeUndefined();
  expect(findNameClash(claims, [{ name: 'lab', clusters: ['east', 'west'] }])).toMatchObject({
    scope: 'cluster set "lab"',
    first: { project: 'shop' },
  });
  expect(findNameClash([claims[0], claim('blog', 'east')], []).scope).toBe('cluster "east"');
});
