import { serviceKey } from '@atoll/broker';
import { builtinTypes, multiClusterTypes } from '@atoll/kube';
import { DISCOVERY_MANAGER, SLICE_LABELS } from '../discovery/labels';
import { importKeyOf } from '../discovery/names';
import { Agent, ClusterContext } from '../runtime/Agent';
import { CacheGroup } from '../runtime/CacheGroup';
import { DnsServer } from './DnsServer';
import { Directory } from './recordsAt';
import { ReplyCache } from './ReplyCache';
import { respond } from './respond';

/** Serves `clusterset.local` from the cluster's own imports. It never talks to the broker. */
export class DnsAgent implements Agent {
  readonly #caches = new CacheGroup();
  readonly #server: DnsServer;

  static async start(context: ClusterContext, port: number, host = '0.0.0.0'): Promise<DnsAgent> {
    const agent = new DnsAgent(context);
    await agent.#server.listen(port, host);
    return agent;
  }

  private constructor({ local }: ClusterContext) {
    const imports = this.#caches.watch(local, multiClusterTypes.serviceImport, {
      indexBy: object => object.metadata.namespace,
    });
    const slices = this.#caches.watch(local, builtinTypes.endpointSlice, {
      labelSelector: `${SLICE_LABELS.managedBy}=${DISCOVERY_MANAGER},${SLICE_LABELS.headless}`,
      indexBy: importKeyOf,
    });
    const directory: Directory = {
      importOf: ({ namespace, service }) => imports.get({ namespace, name: service }),
      slicesOf: name => slices.indexed(serviceKey(name)),
      hasImportsIn: namespace => imports.indexed(namespace).length > 0,
    };
    const replies = new ReplyCache((message, transport) =>
      respond(message, transport, this.#caches.synced ? directory : undefined),
    );
    for (const cache of [imports, slices]) cache.onChange(() => replies.clear());
    this.#server = new DnsServer(replies.respond);
  }

  /** Once synced it stays ready: with the API server away, the last answers beat none. */
  problem(): string | undefined {
    return this.#caches.synced ? undefined : this.#caches.problem();
  }

  async stop(): Promise<void> {
    this.#caches.stop();
    await this.#server.close();
  }
}
