import { generateKeyPairSync } from 'node:crypto';
import { brokerTypes } from '@atoll/broker';
import { expect, test } from 'vitest';
import { IPSEC_KEY, toPem } from './ipsecKeys';
import { planSessions } from './planSessions';

const peer = { name: 'west', endpoint: 'a:1', mayStay: true, goesFirst: true, dialledMsAgo: 1e6 };
const working = { id: 1, name: 'west', endpoint: 'nat:2', isEstablished: true, keyAgeSeconds: 60 };
const calling = { id: 2, name: 'west', endpoint: 'a:1', isInitiator: true };

test.each([
  ['dials a peer without a session', {}, [], true, []],
  ['leaves a working session where it is', {}, [working], false, []],
  ['dials a better way, and keeps the session meanwhile', { mayStay: false }, [working], true, []],
  ['dials a silent peer, and keeps the session', { isDown: true }, [working], true, []],
  ['gives a new session time', { isDown: true }, [{ ...working, keyAgeSeconds: 0 }], false, []],
  ['gives a call time', { dialledMsAgo: 1_000 }, [calling], false, []],
  ['waits longer on the second side', { dialledMsAgo: 3_000, goesFirst: false }, [], false, []],
  ['ends its last call when it dials again', {}, [calling], true, [2]],
  ['ends its call when the peer has got through first', {}, [working, calling], false, [2]],
  ['ends a session with an old key', {}, [working, { ...working, id: 3, name: 'x' }], false, [3]],
  ["spends nothing on strangers' calls", {}, [working, { id: 3, name: '(unnamed)' }], false, []],
])('it %s', (_, change, sessions, dials, ended) => {
  const { dial, end } = planSessions([{ ...peer, ...change }], sessions);
  expect([dial.length > 0, end.map(each => each.id)]).toEqual([dials, ended]);
});

test("a gateway's key fits its record, and no other kind of key is used", async () => {
  const ipsecKey = await IPSEC_KEY.publicKeyOf(await IPSEC_KEY.generate());
  const record = { cluster: 'a', node: 'b', address: '10.0.0.1', port: 4500, ipsecKey };
  expect(brokerTypes.gateway.schema.parse(record)).toMatchObject({ ipsecKey });
  expect(toPem(ipsecKey)).toContain('BEGIN PUBLIC KEY');

  const offTheCurve = `${ipsecKey.slice(0, 60)}${'A'.repeat(62)}==`;
  const { publicKey } = generateKeyPairSync('ec', { namedCurve: 'secp256k1' });
  const otherCurve = publicKey.export({ type: 'spki', format: 'der' }).toString('base64');
  expect([offTheCurve, otherCurve, ''].map(toPem)).toEqual([undefined, undefined, undefined]);
});
