import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { newReference } from '../credentials/SecretStore';
import {
  hideSecrets,
  mergeValues,
  redact,
  referencesIn,
  revealSecrets,
  secretPathsIn,
} from './secretValues';

const { values } = fc.letrec(tie => ({
  values: fc.dictionary(
    fc.constantFrom('a', 'b', 'c.d'),
    fc.oneof({ maxDepth: 3 }, fc.string(), fc.integer(), fc.array(fc.string()), tie('values')),
    { noNullPrototype: true },
  ),
}));

function hide(spec, paths = []) {
  const secrets = new Map();
  const hidden = hideSecrets(spec, paths, json => {
    const reference = newReference();
    secrets.set(reference, json);
    return reference;
  });
  return { hidden, secrets };
}

test('hiding and revealing gives Helm what a plain merge would', () => {
  fc.assert(
    fc.property(values, values, (plain, secret) => {
      const { hidden, secrets } = hide({ values: plain, secretValues: secret }, [['a']]);
      const revealed = revealSecrets(mergeValues(hidden.values, hidden.secretValues), secrets);
      expect(revealed).toEqual(mergeValues(plain, secret));
      expect(hide(hidden, [['a']]).hidden).toEqual(hidden);
    }),
    { seed: 1 },
  );
});

test('maps merge, and lists and scalars are replaced', () => {
  expect(mergeValues({ a: { b: 1, c: [1, 2] }, d: { e: 1 } }, { a: { c: [3] }, d: 2 })).toEqual({
    a: { b: 1, c: [3] },
    d: 2,
  });
});

test("a schema's secret values are hidden under values too", () => {
  const auth = { properties: { user: {}, password: { format: 'password' } } };
  const paths = secretPathsIn({ properties: { auth, keys: { writeOnly: true } } });
  const { hidden } = hide(
    { values: { auth: { user: 'me', password: 'p' }, keys: { a: 'k' } } },
    paths,
  );
  expect([...referencesIn(hidden.values).keys()]).toEqual(['["auth","password"]', '["keys","a"]']);
});

test('a message keeps no secret, plain, quoted or encoded', () => {
  const secrets = new Map([['reference', JSON.stringify(['hun"ter', 4711])]]);
  expect(redact(`hun"ter "hun\\"ter" ${btoa('hun"ter')} 4711 left`, secrets)).toBe(
    '*** "***" *** *** left',
  );
});
