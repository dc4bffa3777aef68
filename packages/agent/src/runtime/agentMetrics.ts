import { Counter, Gauge, Registry } from 'prom-client';
import { Agent } from './Agent';

const registry = new Registry();
const ready = new Gauge({
  name: 'atoll_agent_ready',
  help: 'Whether it passes its readiness probe',
  registers: [registry],
});
const failures = new Counter({
  name: 'atoll_agent_failures_total',
  help: 'Passes that failed, and are tried again',
  registers: [registry],
});

export const countFailure = (): void => failures.inc();

/** What every agent reports, and then what is particular to this one. */
export async function agentMetrics(agent: Agent): Promise<string> {
  ready.set(Number(!agent.problem()));
  return `${await registry.metrics()}${(await agent.metrics?.()) ?? ''}`;
}
