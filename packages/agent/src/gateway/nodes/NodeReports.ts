import { NodeChecks } from '@atoll/broker';
import { isSame } from '@atoll/kube';
import { NodeReport } from '../../probes/messages';
import { NodeFacts } from '../../runtime/NodeWatch';
import { HeardNode, judgeNodes } from './judgeNodes';

// Every route agent reports several times in this.
const FIRST_HEARING_MS = 1_500;

/** What the cluster's route agents tell a gateway. A standby hears them too, and so can take over. */
export class NodeReports {
  #byAddress?: Map<string, HeardNode>;
  #startedAt?: number;
  #checkableSince?: number;

  expect(nodes: NodeFacts[], canCheck: boolean): void {
    const [before, now] = [this.#byAddress, performance.now()];
    if (!nodes.length) return;
    this.#byAddress = new Map(
      nodes
        .filter(node => node.isChecked)
        .map(({ name, address }) => {
          const known = before?.get(address);
          return [address, known?.name === name ? known : { name, appearedAt: before && now }];
        }),
    );
    this.#checkableSince = canCheck ? (this.#checkableSince ?? now) : undefined;
  }

  /** Returns whether it is news. */
  hear(address: string, report: NodeReport): boolean {
    const node = this.#byAddress?.get(address);
    if (!node) return false;
    const isNews = !isSame(report, node.last?.report);
    node.last = { report, at: performance.now() };
    if (report.isOpen) node.openAt = node.last.at;
    return isNews;
  }

  /** `undefined` at first, while silence still says nothing. */
  checks(): NodeChecks | undefined {
    const now = performance.now();
    const startedAt = (this.#startedAt ??= now);
    if (!this.#byAddress || now - startedAt < FIRST_HEARING_MS) return undefined;
    const nodes = [...this.#byAddress.values()];
    return judgeNodes({ nodes, startedAt, checkableSince: this.#checkableSince, now });
  }
}
