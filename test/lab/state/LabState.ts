import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { labModeSchema } from '../labMode';
import { linkSchema } from '../network/chooseLink';

export const POD_NETWORKS = [
  ...(['bridge', 'blocks', 'shared-subnet'] as const),
  // These are the real programs, which the lab does not install.
  ...(['calico', 'canal', 'flannel', 'kindnet'] as const),
];

const nodePlanSchema = z.object({
  name: z.string(),
  gateway: z.boolean(),
  slot: z.number(),
  podCidr: z.string(),
  version: z.string().optional(),
  labels: z.record(z.string(), z.string()).optional(),
});

const clusterPlanSchema = z.object({
  name: z.string(),
  podCidr: z.string(),
  serviceCidr: z.string(),
  /** The control plane's place on the lab's network. */
  slot: z.number(),
  apiPort: z.number(),
  version: z.string().optional(),
  kubeProxy: z.enum(['iptables', 'nftables']).default('iptables'),
  network: z.enum(POD_NETWORKS).default('bridge'),
  admissionConfig: z.string().optional(),
  nodes: z.array(nodePlanSchema),
});

const labStateSchema = z.object({
  mode: labModeSchema,
  link: linkSchema.optional(),
  clusters: z.array(clusterPlanSchema),
});

export type NodePlan = z.infer<typeof nodePlanSchema>;
export type ClusterPlan = z.infer<typeof clusterPlanSchema>;
/** What must stay the same from one run to the next, because certificates and the hub hold it. */
export type LabState = z.infer<typeof labStateSchema>;

export function readLabState(labDir: string): LabState | undefined {
  const path = join(labDir, 'lab.json');
  if (!existsSync(path)) return undefined;
  return labStateSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
}

export function writeLabState(labDir: string, state: LabState): void {
  const path = join(labDir, 'lab.json');
  writeFileSync(`${path}.new`, JSON.stringify(state, undefined, 2));
  renameSync(`${path}.new`, path);
}
