import { expect, onTestFinished, test, vi } from 'vitest';
import { KeyRotation } from './KeyRotation';

function rotationOf(isDispensable) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const key = { at: '1', isOutdated: due => due !== key.at, replace: due => (key.at = due) };
  const rotation = new KeyRotation({ keys: [key] }, { info() {} });
  const election = { isSettled: true, isDispensable };
  return async (afterMs, isWarm) => {
    vi.advanceTimersByTime(afterMs);
    await rotation.advance('2', { election, mayChange: true, isWarm });
    return [key.at, rotation.isUnderWay];
  };
}

test('a standby with a new key takes no traffic until every remote gateway answers', async () => {
  const after = rotationOf(true);
  expect(await after(0, true)).toEqual(['2', true]);
  expect(await after(6_000, false)).toEqual(['2', true]);
  expect(await after(100, true)).toEqual(['2', false]);
});

test('a remote gateway that is off holds it up only for a while', async () => {
  const after = rotationOf(true);
  await after(0, false);
  expect(await after(16_000, false)).toEqual(['2', false]);
});

test('the active gateway waits longer than that for its standby, but not for ever', async () => {
  const after = rotationOf(false);
  await after(0, true);
  expect(await after(20_000, true)).toEqual(['1', true]);
  expect(await after(11_000, true)).toEqual(['2', true]);
});
