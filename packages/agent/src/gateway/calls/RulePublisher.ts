import { CallRules, CALLS_LABEL, toCallRulesConfigMaps } from '@atoll/broker';
import { Applier, builtinTypes, ConfigMap, isSame, WatchCache } from '@atoll/kube';
import { ClusterContext } from '../../runtime/Agent';
import { CacheGroup } from '../../runtime/CacheGroup';
import { Routine } from '../../runtime/Routine';

interface PublisherHooks {
  /** Whether this gateway holds the Lease, in an `exports-only` set. */
  isDue(): boolean;
  onPublished(): void;
}

/** Tells the route agents who may call what, so that they need no broker. */
export class RulePublisher {
  /** Whether this gateway has written all parts since the set became `exports-only`. */
  hasPublished = false;
  readonly #live: WatchCache<ConfigMap>;
  readonly #routine: Routine;
  #wanted?: ConfigMap[];
  #wasDue = false;

  constructor(
    private readonly context: ClusterContext,
    caches: CacheGroup,
    private readonly hooks: PublisherHooks,
  ) {
    const { local, namespace, log } = context;
    this.#routine = new Routine('Rules for calls', log, () => this.#publish());
    this.#live = caches
      .watch(local, builtinTypes.configMap, { namespace, labelSelector: CALLS_LABEL })
      .onChange(this.#routine.wake);
  }

  get problem(): string | undefined {
    return this.#routine.problem;
  }

  /** Without any, it publishes nothing until it has new ones. */
  setRules(rules?: CallRules): void {
    this.#wanted = rules && toCallRulesConfigMaps(this.context.namespace, rules);
    this.#routine.wake();
  }

  /** Call it when `isDue` may have changed. */
  update(): void {
    if (this.hooks.isDue() !== this.#wasDue) this.#routine.wake();
  }

  stop(): Promise<void> {
    return this.#routine.stop();
  }

  async #publish(): Promise<void> {
    this.#wasDue = this.hooks.isDue();
    if (!this.#wasDue) this.hasPublished = false;
    if (!this.#wasDue || !this.#wanted) return;
    const applier = new Applier(this.context.local, 'atoll-gateway', 'gateway');
    const changed = this.#wanted.filter(
      ({ metadata, data }) => !isSame(data, this.#live.get(metadata)?.data),
    );
    await Promise.all(changed.map(each => applier.write(each)));
    if (this.hasPublished) return;
    this.hasPublished = true;
    this.hooks.onPublished();
  }
}
