import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises';
import { AtollClient, DNS_NAME_ANNOTATION } from '@atoll/backstage-plugin-atoll-common';
import { LoggerService } from '@backstage/backend-plugin-api';
import { Entity, stringifyEntityRef } from '@backstage/catalog-model';
import { stringifyError } from '@backstage/errors';
import { EntityProvider, EntityProviderConnection } from '@backstage/plugin-catalog-node';
import { EntitySet } from './EntitySet';
import { LOCATION } from './toEntity';

const WAIT_SECONDS = 25;
const FULL_SYNC_MS = 30 * 60_000;
const RETRY_MS = 3_000;
const PER_TURN = 1_000;

const dnsNameOf = ({ metadata }: Entity) => metadata.annotations?.[DNS_NAME_ANNOTATION] ?? '';

const deferred = (entities: Entity[]) =>
  entities.map(entity => ({ entity, locationKey: LOCATION }));

/** The process has other work, and a fleet has a hundred thousand entities. */
async function sendAll(connection: EntityProviderConnection, entities: EntitySet): Promise<void> {
  const all: Entity[] = [];
  for (const entity of entities.all()) if (all.push(entity) % PER_TURN === 0) await nextTurn();
  await connection.applyMutation({ type: 'full', entities: deferred(all) });
}

/** Follows the hub's public directory: all of it at first and now and then, deltas in between. */
export class AtollEntityProvider implements EntityProvider {
  readonly #connection = Promise.withResolvers<EntityProviderConnection>();
  readonly #stopped = new AbortController();
  /** By DNS name, the entities that have asked for it. */
  readonly #askers = new Map<string, Set<string>>();
  #entities?: EntitySet;
  #running?: Promise<void>;

  constructor(
    private readonly options: {
      hub: AtollClient;
      defaultOwner: string;
      namespace: string;
      logger: LoggerService;
      /** Has the catalog process one of the adopter's entities again. */
      refresh(ref: string): Promise<void>;
    },
  ) {}

  getProviderName(): string {
    return 'atoll';
  }

  async connect(connection: EntityProviderConnection): Promise<void> {
    this.#connection.resolve(connection);
  }

  /** The entity that Atoll would have made, had its resource not been tied to this one. */
  standInFor(ref: string): Entity | undefined {
    return this.#entities?.standInFor(ref);
  }

  /** The exported services with this name. The asker is processed again when that changes. */
  servicesNamed(dnsName: string, asker: string): string[] {
    this.#askers.set(dnsName, (this.#askers.get(dnsName) ?? new Set<string>()).add(asker));
    return [...(this.#entities?.services() ?? [])]
      .filter(entity => dnsNameOf(entity) === dnsName)
      .map(entity => stringifyEntityRef(entity));
  }

  start(): void {
    void this.#connection.promise.then(connection => (this.#running = this.#run(connection)));
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    await this.#running;
  }

  async #run(connection: EntityProviderConnection): Promise<void> {
    const { signal } = this.#stopped;
    while (!signal.aborted) {
      try {
        await this.#sync(connection, signal);
      } catch (error) {
        if (signal.aborted) return;
        this.options.logger.warn(`Atoll's entities stay as they are: ${stringifyError(error)}`);
        await delay(RETRY_MS, undefined, { signal }).catch(() => {});
      }
    }
  }

  async #sync(connection: EntityProviderConnection, signal: AbortSignal): Promise<void> {
    const { hub, defaultOwner, namespace } = this.options;
    const entities = new EntitySet(defaultOwner, namespace);
    let page = { revision: 0, more: true };
    // A full mutation deletes what is missing, so it waits for the last page.
    while (page.more) {
      const next = await hub.directory({ since: page.revision, signal });
      entities.load(next.items);
      page = next;
    }
    await sendAll(connection, entities);
    const earlierTies = [...(this.#entities?.ties() ?? [])];
    this.#entities = entities;
    await this.#refresh([
      ...earlierTies,
      ...entities.ties(),
      ...this.#askersOf([...entities.services()]),
    ]);

    for (const until = Date.now() + FULL_SYNC_MS; Date.now() < until;) {
      const next = await hub.directory({ since: page.revision, waitSeconds: WAIT_SECONDS, signal });
      const { added, removed, retied } = entities.update(next.items);
      if (added.length || removed.length) {
        await connection.applyMutation({
          type: 'delta',
          added: deferred(added),
          removed: deferred(removed),
        });
      }
      await this.#refresh([...retied, ...this.#askersOf([...added, ...removed])]);
      page = next;
    }
  }

  /** They are forgotten, and ask again if they still want to know. */
  #askersOf(entities: Entity[]): string[] {
    return entities.map(dnsNameOf).flatMap(name => {
      const askers = [...(this.#askers.get(name) ?? [])];
      this.#askers.delete(name);
      return askers;
    });
  }

  async #refresh(refs: string[]): Promise<void> {
    for (const ref of new Set(refs)) {
      await this.options.refresh(ref).catch((error: unknown) => {
        this.options.logger.warn(
          `Cannot refresh ${ref} after a change in Atoll: ${stringifyError(error)}`,
        );
      });
    }
  }
}
