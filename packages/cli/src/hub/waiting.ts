import { setTimeout as delay } from 'node:timers/promises';
import {
  AtollApiError,
  AtollClient,
  AWAITING_APPROVAL,
  isReady,
  KindSummary,
  readyCondition,
  Resource,
  waitUntilSettled,
} from '@atoll/backstage-plugin-atoll-common';
import { InvalidArgumentError, Option } from 'commander';
import { labelOf } from '../output/labelOf';

export const timeoutOption = () =>
  new Option('--timeout <seconds>', 'how long to wait').default(300).argParser(text => {
    const seconds = Number(text.replace(/s$/, ''));
    if (seconds > 0) return seconds;
    throw new InvalidArgumentError('It must be a number of seconds.');
  });

const QUIET_MS = 2_000;

/** Once a wait is no longer short, says what it is for, and again whenever that changes. */
function progressReporter() {
  const started = Date.now();
  let last: string | undefined;
  return (resource: Resource) => {
    const { message } = readyCondition(resource) ?? {};
    if (Date.now() - started < QUIET_MS || message === last) return;
    last = message;
    console.error(`Waiting for ${labelOf(resource)}: ${message}`);
  };
}

/** Prints the outcome, or throws with what the resource still lacks. */
export async function waitUntilReady(
  hub: AtollClient,
  kind: KindSummary,
  written: Resource,
  seconds: number,
): Promise<void> {
  const resource = await waitUntilSettled(hub, kind, written, seconds * 1000, progressReporter());
  const { reason, message } = readyCondition(resource) ?? {};
  if (isReady(resource)) console.log(`${labelOf(resource)} is ready: ${message}`);
  else if (reason === AWAITING_APPROVAL) console.log(`${labelOf(resource)} is pending: ${message}`);
  else throw new Error(`${labelOf(resource)} is not ready: ${message}`);
}

export async function waitUntilGone(
  hub: AtollClient,
  kind: KindSummary,
  deleted: Resource,
  seconds: number,
): Promise<void> {
  const report = progressReporter();
  for (const deadline = Date.now() + seconds * 1000; ; await delay(200)) {
    const resource = await hub.get(kind, deleted.metadata).catch((error: unknown) => {
      if (error instanceof AtollApiError && error.status === 404) return undefined;
      throw error;
    });
    if (resource?.metadata.uid !== deleted.metadata.uid) return;
    report(resource);
    if (Date.now() > deadline) {
      throw new Error(`${labelOf(resource)} is still there: ${readyCondition(resource)?.message}`);
    }
  }
}
