import { readForwardChains } from './forwardChains';
import { planAdmission } from './planAdmission';

/** Gets the mesh past a FORWARD policy of DROP, which no accept in a table of our own can do. */
export class ForwardPolicy {
  /** The chains that are known to lack our rules. */
  readonly #clean = new Set<string>();

  async sync({ isLeaving = false } = {}): Promise<void> {
    for (const chain of await readForwardChains()) {
      const isWanted = chain.dropsTheRest && !isLeaving;
      if (!isWanted && this.#clean.has(chain.name)) continue;
      this.#clean.delete(chain.name);
      const admission = planAdmission(await chain.rules(), isWanted);
      if (admission.append.length || admission.remove.length) await chain.change(admission);
      if (!isWanted) this.#clean.add(chain.name);
    }
  }
}
