import type { KubeClient } from '@atoll/kube';
import type { Logger } from 'pino';

export interface Agent {
  /** Why it is not ready, or `undefined` when it is. */
  problem(): string | undefined;
  /** In Prometheus's text format. */
  metrics?(): Promise<string>;
  /** Leaves everything that it set up in place, so that a restart disturbs no traffic, unless it is being removed. */
  stop(): Promise<void>;
}

export interface ClusterContext {
  local: KubeClient;
  /** Where the agents run. */
  namespace: string;
  log: Logger;
}

export interface Broker {
  client: KubeClient;
  namespace: string;
}

export interface MemberContext extends ClusterContext {
  cluster: string;
  broker: Broker;
}

export interface NodeContext {
  node: string;
  address: string;
}
