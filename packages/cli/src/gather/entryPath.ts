import { createHash } from 'node:crypto';

/** Leaves room for the digest within the 255 bytes that file systems allow. */
const MAX_LENGTH = 200;

function fileName(name: string): string {
  const safe = name.replace(/[^\w.-]|^[.-]/g, '_').slice(0, MAX_LENGTH);
  if (safe && safe === name) return name;
  // Two names that differ only in what was replaced must not share a file.
  return `${safe}~${createHash('sha256').update(name).digest('hex').slice(0, 8)}`;
}

/** Each name becomes exactly one level, since clusters choose some of them. */
export const entryPath = (names: string[]) => names.map(fileName).join('/');
