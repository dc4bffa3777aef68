import { expect, test, vi } from 'vitest';
import { ReplyCache } from './ReplyCache';

function echo() {
  const responder = vi.fn(message => Buffer.concat([message, Buffer.from('!')]));
  return { responder, cache: new ReplyCache(responder) };
}

test('a repeated query gets the same reply under its own ID, until the cache is cleared', () => {
  const { responder, cache } = echo();
  cache.respond(Buffer.from('01name'), 'udp');
  expect(String(cache.respond(Buffer.from('02name'), 'udp'))).toBe('02name!');
  expect(responder).toHaveBeenCalledTimes(1);
  cache.clear();
  cache.respond(Buffer.from('03name'), 'udp');
  expect(responder).toHaveBeenCalledTimes(2);
});

test('TCP never gets a reply that was cut for UDP', () => {
  const { responder, cache } = echo();
  cache.respond(Buffer.from('01name'), 'udp');
  cache.respond(Buffer.from('01name'), 'tcp');
  expect(responder).toHaveBeenCalledTimes(2);
});

test('a flood of different queries pushes out the first', () => {
  const { responder, cache } = echo();
  const ask = n => cache.respond(Buffer.from(`00${n}`.padEnd(500)), 'udp');
  for (let n = 0; n < 10_000; n++) ask(n);
  ask(0);
  expect(responder).toHaveBeenCalledTimes(10_001);
});
