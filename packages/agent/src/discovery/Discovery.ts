import { Agent, MemberContext } from '../runtime/Agent';
import { CorefileKeeper } from './corefile/CorefileKeeper';
import { DiscoveryCaches } from './DiscoveryCaches';
import { Exporter } from './exports/Exporter';
import { Importer } from './imports/Importer';

export class Discovery implements Agent {
  readonly #caches: DiscoveryCaches;
  readonly #exporter: Exporter;
  readonly #importer: Importer;
  readonly #corefile: CorefileKeeper;

  constructor(context: MemberContext) {
    this.#caches = new DiscoveryCaches(context);
    this.#exporter = new Exporter(context, this.#caches);
    this.#importer = new Importer(context, this.#caches);
    this.#corefile = new CorefileKeeper(context, this.#caches.local.services);
  }

  /** One export that fails shows on its ServiceExport, and does not make the agent unready. */
  problem(): string | undefined {
    return this.#caches.problem() ?? this.#corefile.problem();
  }

  async stop(): Promise<void> {
    this.#caches.stop();
    await Promise.all([this.#exporter.stop(), this.#importer.stop(), this.#corefile.stop()]);
  }
}
