import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  API_VERSION,
  ApplyResult,
  applySchema,
  atollKinds,
  parseInput,
  WriteOptions,
} from '@atoll/backstage-plugin-atoll-common';
import { ConflictError, InputError, NotFoundError } from '@backstage/errors';
import { z } from 'zod';
import { Access } from '../access/Access';
import { StoreTransaction } from '../store/StoreTransaction';
import { prepareWrite } from './prepareWrite';
import { ResourceParts } from './requestContext';
import { carryOutEffects, Edit, questionsOf, requireConsent } from './settleEdits';
import { SourceKeeper } from './SourceKeeper';

const BUSY_MS = 100;

const headingSchema = z.object({
  kind: z.string(),
  metadata: z.object({ name: z.coerce.string(), project: z.coerce.string().optional() }),
});

/** Names the document that an error is about. */
async function about<T>(document: unknown, index: number, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const heading = headingSchema.safeParse(document).data;
    const named = heading ? ` (${`${heading.kind} ${heading.metadata.name}`.slice(0, 100)})` : '';
    if (error instanceof Error)
      Object.assign(error, {
        message: `Document ${index + 1}${named}: ${error.message}`,
        document: index,
      });
    throw error;
  }
}

interface Pending {
  index: number;
  heading: z.infer<typeof headingSchema>;
  write(transaction: StoreTransaction): Promise<Edit>;
}

const isRefusal = (error: unknown) =>
  [InputError, ConflictError, NotFoundError].some(type => error instanceof type);
const rankOf = ({ heading }: Pending) =>
  [...atollKinds, heading].findIndex(({ kind }) => kind === heading.kind);

/** A refused document is tried again after the others, since it may need one of them. */
async function writeInAnyOrder(writes: Pending[], transaction: StoreTransaction): Promise<Edit[]> {
  const results: Edit[] = [];
  let busySince = performance.now();
  for (let pending = writes; pending.length;) {
    const refused = new Map<string, Pending & { error: unknown }>();
    for (const each of pending) {
      // Admission reads only memory, so a long batch would keep the replica from renewing its leases.
      if (performance.now() - busySince > BUSY_MS) {
        await nextTurn();
        busySince = performance.now();
      }
      const key = JSON.stringify(each.heading);
      // Two documents of one resource keep their order.
      if (refused.has(key)) continue;
      try {
        results[each.index] = await each.write(transaction);
      } catch (error) {
        if (!isRefusal(error)) throw error;
        refused.set(key, { ...each, error });
      }
    }
    const left = pending.filter(each => !results[each.index]);
    // A project's refusal is the cause of its namespaces'.
    if (left.length === pending.length)
      throw [...refused.values()].sort((a, b) => rankOf(a) - rankOf(b))[0]?.error;
    pending = left;
  }
  return results;
}

/** One transaction for all documents: a refusal undoes them all. */
export async function applyAll(
  parts: ResourceParts,
  access: Access,
  body: unknown,
  { dryRun, confirm }: WriteOptions,
): Promise<ApplyResult> {
  const { items, source: given } = parseInput(applySchema, body);
  const source = given && (await SourceKeeper.open(parts.registry, access, given));
  const kinds = parts.registry.all().map(({ kind }) => kind.kind);
  const typeSchema = z.object({ apiVersion: z.literal(API_VERSION), kind: z.enum(kinds.sort()) });

  const prepare = async (document: unknown) => {
    const registration = parts.registry.require(parseInput(typeSchema, document).kind);
    return prepareWrite(parts, registration, access, document, { source });
  };
  const writes: Pending[] = [];
  for (const [index, item] of items.entries()) {
    const write = await about(item, index, () => prepare(item));
    writes.push({
      index,
      heading: headingSchema.parse(item),
      write: transaction => about(item, index, () => write(transaction)),
    });
  }
  const actor = access.caller.ref;
  return parts.store.write(
    async transaction => {
      const edits = await writeInAnyOrder(writes, transaction);
      const results = await carryOutEffects(parts.registry, transaction, edits, actor);
      const pruned = await source?.settle(transaction, results);
      const deletions = (pruned ?? []).flatMap(({ metadata: { name }, warning }) =>
        warning ? { name, warning } : [],
      );
      requireConsent([...questionsOf(results), ...deletions], { dryRun, confirm, actor });
      return { items: results, pruned };
    },
    { dryRun },
  );
}
