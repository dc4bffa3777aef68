import {
  atollKinds,
  clusterKind,
  Deletion,
  describeResource,
  extensionInstallKind,
  formerClusterKind,
  projectNamespaceKind,
  Resource,
  Source,
  WriteResult,
} from '@atoll/backstage-plugin-atoll-common';
import { listSome } from '@atoll/backstage-plugin-atoll-node';
import { ConflictError, NotAllowedError } from '@backstage/errors';
import { Access, Policy } from '../access/Access';
import { forbidWrite } from '../access/roleRules';
import { KindRegistry } from '../kinds/KindRegistry';
import { StoreTransaction } from '../store/StoreTransaction';
import { deletionWarning } from './deletionWarning';
import { IntentWriter } from './IntentWriter';

/** A file that goes missing must not cost anyone their data. A cluster that is released keeps its charts. */
function isOnlyReleased({ kind, spec }: Resource, lost: Resource[]): boolean {
  if (kind !== extensionInstallKind.kind)
    return [clusterKind.kind, projectNamespaceKind.kind].includes(kind);
  const { cluster } = spec as { cluster: string };
  return lost.some(each => each.kind === clusterKind.kind && each.metadata.name === cluster);
}

/** Other modules' kinds come last, since they may name any of Atoll's. */
const rankOf = (resource: Resource) =>
  [...atollKinds, resource].findIndex(({ kind }) => kind === resource.kind);

/** Knows, for one apply, which resources belong to its source, and prunes those that its files have lost. */
export class SourceKeeper {
  static async open(registry: KindRegistry, access: Access, source: Source) {
    const policies = await Promise.all(
      registry
        .all()
        .map(async ({ kind }) => [kind.kind, await access.policy(kind, 'delete')] as const),
    );
    return new SourceKeeper(registry, access, source, new Map(policies));
  }

  private constructor(
    private readonly registry: KindRegistry,
    private readonly access: Access,
    private readonly source: Source,
    private readonly policies: Map<string, Policy>,
  ) {}

  /** The source's name, if this write makes the resource the source's own. */
  claim(previous: Resource | undefined): string | undefined {
    // Else one could have a source that others apply delete what one may not delete oneself.
    const isAdopted = previous && this.source.adopt && this.#mayDelete(previous);
    return !previous || isAdopted ? this.source.name : undefined;
  }

  whyLeftAlone(resource: Resource): string | undefined {
    const { name, prune } = this.source;
    const { source } = resource.metadata;
    if (!prune || source === name || !this.#mayDelete(resource)) return undefined;
    const fate = source
      ? `belongs to the source ${source}, which prunes it once its own files no longer hold it`
      : 'was not made by this source, so it stays when its file goes';
    return `${describeResource(resource.kind, resource.metadata)} ${fate}. To give it to ${name}, apply once with --adopt`;
  }

  /** @param applied What the files contain, as it is now stored. */
  async settle(transaction: StoreTransaction, applied: WriteResult[]): Promise<Deletion[]> {
    const { name, prune, adopt } = this.source;
    const own = [];
    for (const { kind } of this.registry.all())
      own.push(...(await transaction.list(kind, { where: each => each.metadata.source === name })));
    const live = own.filter(each => !each.metadata.deletionTimestamp);
    if (!live.every(each => this.#mayDelete(each))) {
      throw new NotAllowedError(
        `The source ${name} holds resources that ${this.access.caller.ref} may not delete. If it is someone else's, choose another name`,
      );
    }
    const kept = new Set(applied.map(each => each.resource.metadata.uid));
    const lost = prune ? live.filter(each => !kept.has(each.metadata.uid)) : [];
    // Files that share nothing with the source are most likely another folder's.
    const isKnown = applied.some(
      each => each.outcome !== 'created' && each.resource.metadata.source === name,
    );
    if (lost[0] && !isKnown && !adopt) {
      throw new ConflictError(
        `The source ${name} was applied by ${lost[0].metadata.createdBy}, and these files hold none of its resources. If it belongs to other files, choose another name. To prune it all, add --adopt`,
      );
    }
    return this.#pruneAll(transaction, lost);
  }

  /** What names a resource goes before it, and so does an extension that depends on it. */
  async #pruneAll(transaction: StoreTransaction, lost: Resource[]): Promise<Deletion[]> {
    const uids = new Set(lost.map(each => each.metadata.uid));
    const deletions = [];
    let pending = lost.toSorted((a, b) => rankOf(b) - rankOf(a));
    for (let isStuck = false; pending.length;) {
      const blocked: Resource[] = [];
      for (const each of pending) {
        const release = isOnlyReleased(each, lost);
        const waits =
          blocked.some(other => other.kind !== each.kind) ||
          (await this.registry.blockersOf(each, transaction, { release })).length > 0;
        if (waits && !isStuck) blocked.push(each);
        else deletions.push(await this.#prune(transaction, each, { release, allLost: uids }));
      }
      isStuck = blocked.length === pending.length;
      pending = blocked;
    }
    return deletions;
  }

  async #prune(
    transaction: StoreTransaction,
    lost: Resource,
    { release, allLost }: { release: boolean; allLost: Set<string> },
  ) {
    const { registry } = this;
    const resource = (await transaction.get(lost, lost.metadata)) ?? lost;
    const dependents = await registry.dependentsOf(resource, transaction, { release });
    const start = transaction.entries.length;
    const writer = new IntentWriter(transaction, registry, this.access.caller.ref);
    const deleting = await writer.startDeletion(resource, { release });

    const others = transaction.entries
      .slice(start)
      .flatMap(entry => entry.after ?? [])
      .filter(({ metadata }) => !allLost.has(metadata.uid) && !metadata.managedBy)
      .filter(({ kind }) => !registry.find(kind)?.writtenByAtoll)
      .map(({ kind, metadata }) => describeResource(kind, metadata));
    if (others.length) {
      throw new ConflictError(
        `Pruning ${describeResource(resource.kind, resource.metadata)} would also change what is not being pruned: ${listSome([...new Set(others)])}. Change that first, or use "atollctl delete"`,
      );
    }
    return {
      ...deleting,
      warning: deletionWarning(registry.require(resource.kind), deleting, dependents),
      dependents: dependents.map(dependent => dependent.effect),
    };
  }

  #mayDelete(previous: Resource): boolean {
    // Atoll keeps one until it has ended its account there, whatever a file says.
    if (previous.kind === formerClusterKind.kind) return false;
    const registration = this.registry.require(previous.kind);
    const denial = forbidWrite(this.access.caller, registration, { previous });
    return !(denial ?? this.policies.get(previous.kind)?.(previous));
  }
}
