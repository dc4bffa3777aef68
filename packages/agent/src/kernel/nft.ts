import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from './run';

/** An address, a protocol and a port. */
export const TARGET_TYPE = 'ipv4_addr . inet_proto . inet_service';
export const DESTINATION = 'ip daddr . meta l4proto . th dport';
export const SOURCE = 'ip saddr . meta l4proto . th sport';

/**
 * Lets a packet go on to a port that nobody can export. The other member's gateway drops it, and
 * learns from it that a machine in its subnet is being called.
 */
export const TO_NO_PORT = 'meta l4proto != icmp @th,16,16 set 0';

/** What `iifname` and `oifname` compare with. */
export const anyDevice = (devices: string[]) =>
  `{ ${devices.map(name => `"${name}"`).join(', ')} }`;

const SMALL_TABLE_BYTES = 32_000;
const MAX_PAUSE_MS = 30_000;

/** Listing a large table takes long, so it is read back seldom enough to cost a hundredth of a core. */
export const pauseAfterMs = (listing = '') =>
  listing.length < SMALL_TABLE_BYTES ? 0 : Math.min(listing.length / 10, MAX_PAUSE_MS);

export const removal = (table: string, family = 'ip') =>
  `add table ${family} ${table}\ndelete table ${family} ${table}\n`;

/** In one transaction. An argument is too short for a large set, and nft does not read a socket. */
export async function runScript(table: string, script: string): Promise<void> {
  const file = join(tmpdir(), `${table}.nft`);
  await writeFile(file, script);
  await run('nft', ['--file', file]);
}

/** Nothing if the table is not there. Any other failure says nothing of it, and must not have it replaced. */
export const list = (what: string[]) =>
  run('nft', ['--numeric', 'list', ...what]).catch((error: Error) => {
    if (!error.message.includes('No such file or directory')) throw error;
    return undefined;
  });
