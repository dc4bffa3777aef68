import { expect, test } from 'vitest';
import { parsePairs } from './parsePairs';

test.each([
  ['id=007\r\nexample.com/call=x', { id: '007', 'example.com/call': 'x' }],
  ['id: 007\non: true\nnote=a: b # c=d', { id: '007', on: 'true', note: 'a: b # c=d' }],
  ['note: |\n  a=b\n', { note: 'a=b\n' }],
  [' \n', undefined],
])('%j gives %j', (text, pairs) => expect(parsePairs(text)).toEqual(pairs));

test('a word alone is refused', () => expect(() => parsePairs('shop')).toThrow('team=shop'));
