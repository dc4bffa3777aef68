import { expect, test } from 'vitest';
import { entryPath } from './entryPath';

test('ordinary names stay as they are', () => {
  expect(entryPath(['east', 'ip-10-0-0-1.ec2.internal'])).toBe('east/ip-10-0-0-1.ec2.internal');
});

test.each(['..', '.', '', '../../etc', '/etc', 'a\\..\\b', 'C:', '-rf', 'a\0\nb', 'x'.repeat(999)])(
  '%j becomes one plain level',
  name => {
    expect(entryPath(['top', name, 'file'])).toMatch(/^top\/[\w~][\w.~-]{0,254}\/file$/);
  },
);

test('different names never share a path', () => {
  const names = ['a/b', 'a:b', 'a_b', `${'x'.repeat(250)}1`, `${'x'.repeat(250)}2`];
  expect(new Set(names.map(name => entryPath([name]))).size).toBe(names.length);
});
