import { expect, test } from 'vitest';
import { Keyring } from './Keyring';

const [OLD, NEW] = ['o', 'n'].map(letter => letter.repeat(32));
const sealed = new Keyring([OLD]).seal('a token', 'east');

test('an older key still opens what it sealed', () => {
  expect(atob(sealed.sealed)).not.toContain('a token');
  expect(new Keyring([NEW, OLD]).open(sealed, 'east')).toBe('a token');
});

test('a missing key is named as the cause', () => {
  expect(() => new Keyring([NEW]).open(sealed, 'east')).toThrow('atoll.encryptionKeys');
});

test("one cluster's credential does not open as another's", () => {
  expect(() => new Keyring([OLD]).open(sealed, 'west')).toThrow('authenticate');
});
