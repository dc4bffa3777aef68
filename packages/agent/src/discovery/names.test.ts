import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { endpointsRecordName, importedName, serviceRecordName } from './names';

const settings = { seed: 1, numRuns: 300 };
const LABEL = /^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$/;
const label = fc.stringMatching(LABEL, { size: 'max' });

test('an imported name is a DNS label, whatever it is made from', () => {
  fc.assert(
    fc.property(label, fc.array(fc.string()), (service, parts) => {
      expect(importedName(service, ...parts)).toMatch(LABEL);
    }),
    settings,
  );
});

test('services that differ only past the cut get different names', () => {
  const ending = fc.stringMatching(/^[a-z]{1,3}$/);
  fc.assert(
    fc.property(fc.uniqueArray(ending, { minLength: 2 }), endings => {
      const names = endings.map(each => importedName('a'.repeat(60) + each));
      expect(new Set(names).size).toBe(endings.length);
    }),
    settings,
  );
});

test('a record name is a legal object name that starts with its cluster', () => {
  fc.assert(
    fc.property(label, label, label, fc.string(), (cluster, service, namespace, slice) => {
      const name = endpointsRecordName(cluster, { service, namespace }, slice);
      expect(name).toMatch(/^(?=.{1,253}$)[a-z0-9]([-a-z0-9.]*[a-z0-9])?$/);
      expect(name.split('.')[0]).toBe(cluster);
    }),
    settings,
  );
});

test('dashes do not run service and namespace together', () => {
  expect(serviceRecordName('west', { namespace: 'a-b', service: 'c' })).not.toBe(
    serviceRecordName('west', { namespace: 'a', service: 'b-c' }),
  );
});
