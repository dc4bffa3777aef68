import { KubeObject } from '@atoll/kube';

/** A person's edit is always undone. */
const PEOPLE = /^kubectl/;
const MAX_REPAIRS = 2;
/** Longer than the intervals at which GitOps tools apply. */
const MEMORY_MS = 3_600_000;

/** Who wrote to an object since `own` did. Taking a field away leaves no such trace. */
export function lastWriterOf({ metadata }: KubeObject, own: string): string | undefined {
  const writes = (metadata.managedFields ?? [])
    .filter(entry => !entry.subresource)
    .toSorted((a, b) => (b.time ?? '').localeCompare(a.time ?? ''));
  const other = writes.find(entry => entry.manager !== own);
  return other?.time === writes[0]?.time ? other?.manager : undefined;
}

/** Notices another controller that keeps undoing a repair, so that Atoll does not fight it. */
export class Rivals {
  readonly #repairs = new Map<string, number[]>();

  /** Counts a repair against the writer, or returns false if there have been too many. */
  mayRepair(object: string, writer: string | undefined, now = Date.now()): boolean {
    if (!writer || PEOPLE.test(writer)) return true;
    const key = `${object} ${writer}`;
    const recent = (this.#repairs.get(key) ?? []).filter(time => now - time < MEMORY_MS);
    if (recent.length >= MAX_REPAIRS) return false;
    this.#repairs.set(key, [...recent, now]);
    return true;
  }
}
