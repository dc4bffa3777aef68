import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { redact } from './redact';
import { Report } from './Report';

const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
const part = value => Buffer.from(JSON.stringify(value)).toString('base64url');
const jwt = `${part({ alg: 'RS256' })}.${part({ sub: 'east' })}.c2ln-_bmF0dXJl`;

test.each([
  ['a JWT', `Bearer ${jwt}, refused`, 'Bearer REDACTED, refused'],
  ['a JWT that was cut off', `a ${jwt.slice(0, 30)}`, 'a REDACTED'],
  ['two keys', `a\n${pem}b\n${pem}c`, 'a\nREDACTED\nb\nREDACTED\nc'],
  ['a key in JSON', JSON.stringify({ pem }), '{"pem":"REDACTED\\n"}'],
  ['a key that was cut off', `a ${pem.slice(0, 60)}`, 'a REDACTED'],
  ['a key in base64', `key: ${btoa(pem)}\nb`, 'key: REDACTED\nb'],
])('%s is redacted by its shape', (_, text, expected) => {
  expect(redact(text, [])).toBe(expected);
});

test('a known credential is redacted in each spelling, and whole', () => {
  const [short, long] = ['se+cret/$&1', 'se+cret/$&1-and-more'];
  const text = [long, short, btoa(short), encodeURIComponent(short)].join(' ');
  expect(redact(text, [short, long])).toBe('REDACTED REDACTED REDACTED REDACTED');
});

test('public keys, addresses and words stay', () => {
  const text = `atoll-wg ${btoa('k'.repeat(32))} 10.1.0.0/16 admin`;
  expect(redact(text, ['', 'admin'])).toBe(text);
});

test('a report redacts its files, their names and its problems', async () => {
  const seen = [];
  const report = new Report({ add: async (...entry) => seen.push(entry) }, each => seen.push(each));
  report.conceal('my-own-token\n', undefined);
  await report.addYaml(['my-own-token'], { message: `sent my-own-token` });
  await report.attempt('east', () => Promise.reject(new Error('my-own-token\n\x1bis wrong')));
  expect(seen).toEqual([[['REDACTED'], 'message: sent REDACTED\n'], 'east: REDACTED is wrong']);
});
