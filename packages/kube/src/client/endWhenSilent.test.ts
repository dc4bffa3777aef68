import { EventEmitter } from 'node:events';
import { performance } from 'node:perf_hooks';
import { expect, onTestFinished, test, vi } from 'vitest';
import { endWhenSilent } from './endWhenSilent';

vi.mock('node:perf_hooks', () => ({ performance: {} }));

/** The second in which it ends a session whose pings take this long, in a process that is idle for this share. */
function endsAt(pingMs, idleShare) {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  performance.nodeTiming = {
    get idleTime() {
      return Date.now() * idleShare;
    },
  };
  const session = Object.assign(new EventEmitter(), { ping: done => setTimeout(done, pingMs) });
  endWhenSilent(session, () => (session.destroyed = Math.floor(Date.now() / 1000)));
  session.emit('remoteSettings');
  vi.advanceTimersByTime(120_000);
  return session.destroyed;
}

test.each([
  ['an idle process keeps a session that answers', 1_000, 1, undefined],
  ['an idle process ends a silent one at the next check', 1e6, 1, 16],
  ['a busy process keeps one whose answers it reads late', 20_000, 0, undefined],
  ['a busy process ends a silent one after four checks', 1e6, 0, 40],
])('%s', (_, pingMs, idleShare, second) => {
  expect(endsAt(pingMs, idleShare)).toBe(second);
});
