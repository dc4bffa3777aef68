import { z } from 'zod';

export const labModeSchema = z.enum(['full', 'api-only', 'none']);
export type LabMode = z.infer<typeof labModeSchema>;

/** The most that this machine can run, or less if `ATOLL_LAB_MODE` asks for less. */
export function labMode(): LabMode {
  const modes = labModeSchema.options;
  const possible = modes.slice(modes.indexOf(bestMode()));
  const asked = process.env.ATOLL_LAB_MODE || bestMode();
  const mode = possible.find(candidate => candidate === asked);
  if (!mode) throw new Error(`ATOLL_LAB_MODE is ${asked}; here it can be ${possible.join(', ')}`);
  return mode;
}

function bestMode(): LabMode {
  // conda-forge has Kubernetes servers for linux-64 only.
  if (process.platform !== 'linux' || process.arch !== 'x64') return 'none';
  return process.getuid?.() === 0 ? 'full' : 'api-only';
}
