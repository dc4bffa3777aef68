import isEqual from 'lodash/isEqual';
import { z } from 'zod';
import { FileDocument } from './readDocuments';

const headingSchema = z.object({
  kind: z.string(),
  metadata: z.object({ name: z.coerce.string(), project: z.coerce.string().optional() }),
});

const placeOf = (document: FileDocument) => `${document.file}:${document.lineOf([])}`;

/** Two documents that differ on one resource are refused, since an edit of the earlier would do nothing. */
export function withoutRepeats(documents: FileDocument[]): FileDocument[] {
  const seen = new Map<string, FileDocument>();
  return documents.filter(document => {
    const heading = headingSchema.safeParse(document.value).data;
    if (!heading) return true;
    const earlier = seen.get(JSON.stringify(heading));
    seen.set(JSON.stringify(heading), document);
    if (!earlier || isEqual(earlier.value, document.value)) return !earlier;
    throw new Error(
      `${placeOf(document)}: ${heading.kind} ${heading.metadata.name} is also at ${placeOf(earlier)}, with other content. Keep one of the two`,
    );
  });
}
