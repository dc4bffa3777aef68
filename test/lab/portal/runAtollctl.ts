import { run } from '../processes/run';
import { ATOLLCTL } from './buildPortal';

/** Gives its standard output. After a refusal, the error has `stderr` and `exitCode`. */
export function runAtollctl(hub: { url: string; token: string }, args: string[], input?: string) {
  const env = { ATOLL_URL: hub.url, ATOLL_TOKEN: hub.token };
  return run([process.execPath, ATOLLCTL, ...args], { env, input });
}
