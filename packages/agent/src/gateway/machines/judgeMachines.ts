import { MAX_MACHINES } from '@atoll/broker';

/** Kubernetes shows a pod's address a moment after the pod has it. */
const PATIENCE_MS = 900;
/** TCP sends to a pod that has gone for about 15 minutes, and that must stay in the tunnel. */
const POD_MEMORY_MS = 20 * 60_000;

export interface MachineMemory {
  /** The oldest first. */
  machines: string[];
  /** When each address was last a pod's. */
  podAt: Map<string, number>;
  /** Since when each of the other addresses is being called. */
  calledSince: Map<string, number>;
}

export interface Sighting {
  pods: string[];
  /** The addresses that other members have tried to reach in the last seconds. */
  called: string[];
  /** What the member's gateways have told the others so far. */
  published: string[];
  now: number;
}

export const NO_MEMORY: MachineMemory = { machines: [], podAt: new Map(), calledSince: new Map() };

/** An address in a shared subnet that others call, and that no pod has, is another machine's. */
export function judgeMachines(
  before: MachineMemory,
  { pods, called, published, now }: Sighting,
): MachineMemory {
  const podAt = new Map([
    ...[...before.podAt].filter(([, at]) => now - at < POD_MEMORY_MS),
    ...pods.map(address => [address, now] as const),
  ]);
  const calledSince = new Map(
    called
      .filter(address => !podAt.has(address))
      .map(address => [address, before.calledSince.get(address) ?? now]),
  );
  const found = [...calledSince].filter(([, since]) => now - since >= PATIENCE_MS);
  const all = new Set([...published, ...before.machines, ...found.map(([address]) => address)]);
  const machines = [...all].filter(address => !podAt.has(address)).slice(-MAX_MACHINES);
  return { machines, podAt, calledSince };
}
