import { nextExpiryMs } from '@atoll/broker';
import { DIRECTORIES, NFT_TABLES, REPAIR_INTERVAL_MS } from '../../kernel/layout';
import { Elements, NftSets, Table } from '../../kernel/NftSets';
import { Call } from '../../probes/messages';
import { ClusterContext } from '../../runtime/Agent';
import { Outcome, Routine } from '../../runtime/Routine';
import { Saved } from '../../runtime/Saved';
import { AttachmentWatch } from './AttachmentWatch';
import { CallCounts } from './CallCounts';
import { CALL_TABLE, PORT_TABLE } from './callTable';
import { Numbers } from './Numbers';
import { planGrantSets, planPodSets } from './planCallSets';
import { KnownRules, RuleWatch } from './RuleWatch';

interface GuardHooks {
  isPaused(): boolean;
  /** Called when `hasRules` comes to hold. */
  onRules(): void;
  onCalls(calls: Call[]): void;
}

/** Enforces on its node who may call what in an `exports-only` set. A flat set costs it no watch and no rule. */
export class CallGuard {
  readonly #table = new NftSets(NFT_TABLES.calls);
  /** Only what has been in the kernel is saved. */
  readonly #saved = new Saved<KnownRules>(`${DIRECTORIES.untilReboot}/calls.json`);
  readonly #numbers = new Numbers();
  readonly #counts = new CallCounts(number => this.#numbers.nameOf(number));
  readonly #routines: Record<'rules' | 'counts', Routine>;
  #watches?: { rules: RuleWatch; pods: AttachmentWatch };
  #planned?: { known: KnownRules; projects: Map<string, string>; sets: Elements; until: number };
  #loaded?: KnownRules;
  #isWanted?: boolean;
  #mayHaveTable = true;

  constructor(
    private readonly context: ClusterContext,
    private readonly hooks: GuardHooks,
  ) {
    this.#routines = {
      rules: new Routine('Calls', context.log, () => this.#sync()),
      counts: new Routine('Counters', context.log, () => this.#count()),
    };
    for (const routine of Object.values(this.#routines)) routine.wake();
  }

  /** Whether the node has rules that packets can be handed to. */
  get hasRules(): boolean {
    return this.#saved.value !== undefined;
  }

  get problem(): string | undefined {
    return this.#watches?.rules.problem ?? this.#routines.rules.problem;
  }

  /** With `false` it removes its table, so no packet may be waiting for that any more. */
  setWanted(isWanted: boolean): void {
    if (isWanted === this.#isWanted) return;
    this.#isWanted = isWanted;
    this.#routines.rules.wake();
  }

  metrics(): Promise<string> {
    return this.#counts.metrics();
  }

  async stop(): Promise<void> {
    await Promise.all(Object.values(this.#routines).map(routine => routine.stop()));
    this.#stopWatches();
  }

  async remove(): Promise<void> {
    this.#stopWatches();
    await this.#saved.remove();
    if (this.#mayHaveTable) await this.#table.remove();
    this.#mayHaveTable = false;
  }

  #stopWatches(): void {
    for (const watch of Object.values(this.#watches ?? {})) watch.stop();
    this.#watches = this.#planned = this.#loaded = undefined;
  }

  async #sync(): Promise<Outcome | void> {
    if (this.#isWanted === undefined) return undefined;
    if (this.hooks.isPaused()) return { requeueAfterMs: REPAIR_INTERVAL_MS };
    if (!this.#isWanted) return this.remove();

    const { wake } = this.#routines.rules;
    this.#watches ??= {
      pods: new AttachmentWatch(DIRECTORIES.cniResults, wake),
      rules: new RuleWatch(this.context, () => {
        this.#planned = undefined;
        wake();
      }),
    };
    const attachments = await this.#watches.pods.read();
    const before = this.#planned;
    const planned = before && Date.now() < before.until ? before : this.#plan(this.#watches.rules);
    if (!planned) return { waitingFor: "the gateway's rules" };
    this.#planned = planned;
    this.#mayHaveTable = true;
    const { routed, bridged } = planPodSets(attachments, planned.projects, this.#numbers.of);
    const tables: Table[] = [
      { family: 'ip', body: CALL_TABLE, elements: { ...planned.sets, ...routed } },
    ];
    if (bridged.ports.size) tables.push({ family: 'bridge', body: PORT_TABLE, elements: bridged });
    await this.#table.sync(tables);
    if (planned.known !== this.#loaded) {
      this.#loaded = planned.known;
      const isFirst = !this.hasRules;
      this.#saved.set(planned.known);
      this.#counts.setRules(planned.known.parts);
      if (isFirst) this.hooks.onRules();
    }
    await this.#table.repair();
    return { requeueAfterMs: Math.min(REPAIR_INTERVAL_MS, planned.until - Date.now()) };
  }

  #plan(watch: RuleWatch) {
    const [known, now] = [watch.read(this.#saved.value), Date.now()];
    if (!known) return undefined;
    const projects = new Map(known.projects);
    const admits = known.parts.flatMap(part => part.called).flatMap(each => each.admits);
    return {
      ...{ known, projects, until: now + (nextExpiryMs(admits, now) ?? Infinity) },
      sets: planGrantSets(known.parts, new Set(projects.values()), now, this.#numbers.of),
    };
  }

  async #count(): Promise<Outcome> {
    if (this.#loaded) {
      for (const set of ['called', 'refused'] as const)
        this.#counts.take(set, await this.#table.read(set), performance.now());
      this.hooks.onCalls(this.#counts.due(performance.now()));
    }
    return { requeueAfterMs: REPAIR_INTERVAL_MS };
  }
}
