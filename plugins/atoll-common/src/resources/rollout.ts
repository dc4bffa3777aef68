import { z } from 'zod';
import { selector } from './selector';

/** How a change goes through a fleet. */
export const rolloutStrategy = z.strictObject({
  /** A cluster is in the first wave that selects it. All others are in one more, which comes last. */
  waves: z.array(selector).max(20).optional(),
  /** How many clusters change at the same time. Default: 1. */
  atOnce: z.int().min(1).max(500).optional(),
  /** How long a wave that is done must stay ready before the next begins. */
  waitSeconds: z.int().min(0).max(2_592_000).optional(),
});

const rolloutCluster = z.object({
  name: z.string(),
  ready: z.boolean(),
  version: z.string().optional(),
  message: z.string(),
  /** From 1, if there are waves. */
  wave: z.int().optional(),
  phase: z.enum(['Waiting', 'Changing', 'Done', 'Failed']).optional(),
});

export const rolloutStatus = z.object({
  clusters: z.array(rolloutCluster),
  /** The wave that waits to begin, for this generation of the spec. */
  wait: z.object({ wave: z.int(), generation: z.int(), until: z.string() }),
  /** The last generation of the spec that has gone through all waves. */
  finishedGeneration: z.int(),
});

export type RolloutStrategy = z.infer<typeof rolloutStrategy>;
export type RolloutCluster = z.infer<typeof rolloutCluster>;
