import { homedir } from 'node:os';
import { join } from 'node:path';

export const cacheDir = () => process.env.ATOLL_CACHE || join(homedir(), '.cache', 'atoll');

/** Without a version, the one on the PATH. `npm test` installs the other that the tests use. */
export function kubernetesProgram(name: string, version?: string): string {
  return version ? join(cacheDir(), `kubernetes-${version}`, 'bin', name) : name;
}
