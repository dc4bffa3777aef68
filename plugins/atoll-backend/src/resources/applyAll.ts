import { API_VERSION, parseInput, WriteResult } from '@atoll/backstage-plugin-atoll-common';
import { z } from 'zod';
import { Access } from '../access/Access';
import { prepareWrite } from './prepareWrite';
import { ResourceParts } from './requestContext';

const MAX_DOCUMENTS = 500;

const batchSchema = z.strictObject({
  items: z.array(z.unknown()).max(MAX_DOCUMENTS, `at most ${MAX_DOCUMENTS} documents go at once`),
});

const headingSchema = z.object({
  kind: z.string(),
  metadata: z.object({ name: z.coerce.string() }),
});

/** Names the document that an error is about. */
async function about<T>(document: unknown, index: number, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const heading = headingSchema.safeParse(document).data;
    const named = heading ? ` (${`${heading.kind} ${heading.metadata.name}`.slice(0, 100)})` : '';
    if (error instanceof Error) error.message = `Document ${index + 1}${named}: ${error.message}`;
    throw error;
  }
}

/** One transaction for all documents: each sees those before it, and a refusal undoes them all. */
export async function applyAll(
  hub: ResourceParts,
  access: Access,
  body: unknown,
  { dryRun = false },
): Promise<WriteResult[]> {
  const { items } = parseInput(batchSchema, body);
  const kinds = hub.registry.all().map(({ kind }) => kind.kind);
  const typeSchema = z.object({ apiVersion: z.literal(API_VERSION), kind: z.enum(kinds.sort()) });

  const prepare = async (document: unknown) => {
    const registration = hub.registry.require(parseInput(typeSchema, document).kind);
    return prepareWrite(hub, registration, access, document);
  };
  const writes: Awaited<ReturnType<typeof prepare>>[] = [];
  for (const [index, item] of items.entries()) {
    writes.push(await about(item, index, () => prepare(item)));
  }

  return hub.store.write(
    async transaction => {
      const results = [];
      for (const [index, write] of writes.entries()) {
        results.push(await about(items[index], index, () => write(transaction)));
      }
      return results;
    },
    { dryRun },
  );
}
