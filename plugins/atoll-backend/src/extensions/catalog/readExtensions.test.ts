import { expect, test } from 'vitest';
import { readExtensions } from './readExtensions';

const good = {
  name: 'logs',
  source: { url: 'https://charts.example.com' },
  versions: [{ version: '1.2.0' }],
};

test('a password of digits is text', () => {
  const source = { ...good.source, username: 'me', password: 1234 };
  expect(readExtensions([{ ...good, source }])[0].source.password).toBe('1234');
});

test.each([
  [{ versions: undefined }, '[0].versions: must be listed'],
  [{ versions: [{ version: 1.2 }] }, 'must be one whole version'],
  [{ versions: [{ version: '1.2.0', kubernetes: 1.3 }] }, 'in quotes'],
  [{ versions: [{ version: '1.2.0', kubernetes: 'recent' }] }, 'must be a range'],
  [{ source: undefined }, 'atoll.extensions[0].source: is required'],
  [{ source: { ...good.source, folder: '/charts' } }, 'not both'],
  [{ source: {} }, 'either url or folder'],
  [{ source: { url: 'https://me:pw@charts.example.com' } }, 'no credentials'],
  [{ source: { ...good.source, username: 'me' } }, 'together'],
  [{ dependOn: ['a'] }, '"dependOn". Did you mean "dependsOn"?'],
])('%j is refused', (change, message) => {
  expect(() => readExtensions([{ ...good, ...change }])).toThrow(message);
});
