import { z } from 'zod';
import { asText, dnsLabel, labelValue, qualifiedKey, text, timestamp } from './fields';
import { refuse } from './InvalidResourceError';
import { parseInput } from './parseInput';
import { API_VERSION, ResourceInput, ResourceKind } from './Resource';

const PAUSED_UNTIL = 'atoll.dev/paused-until';

const pauseSchema = timestamp.optional();

/** Fields that the hub sets. They are ignored, so that what `get` prints applies back. */
const setByHub = z.unknown().optional();

const documentSchemas = new WeakMap<ResourceKind, ReturnType<typeof documentSchema>>();

export function documentSchema(kind: ResourceKind) {
  return z.strictObject({
    apiVersion: z.literal(API_VERSION).optional(),
    kind: z.literal(kind.kind).optional(),
    metadata: z.strictObject({
      name: kind.name,
      project:
        kind.scope === 'project'
          ? dnsLabel()
          : z.undefined({ error: `a ${kind.kind} is not inside a project` }).optional(),
      labels: z.record(qualifiedKey, labelValue).optional(),
      annotations: z.record(qualifiedKey, text(4096)).optional(),
      resourceVersion: asText(z.string()).optional(),
      uid: setByHub,
      generation: setByHub,
      creationTimestamp: setByHub,
      createdBy: setByHub,
      updatedBy: setByHub,
      managedBy: setByHub,
      source: setByHub,
      deletionTimestamp: setByHub,
      deletionMode: setByHub,
    }),
    spec: kind.spec,
    status: setByHub,
  });
}

/** Checks a document against its kind, and fills in defaults. */
export function parseResource<Spec>(kind: ResourceKind<Spec>, input: unknown): ResourceInput<Spec> {
  const schema = documentSchemas.get(kind) ?? documentSchema(kind);
  documentSchemas.set(kind, schema);
  const { metadata, spec } = parseInput(schema, input);
  const { name, project, labels, annotations, resourceVersion } = metadata;

  const pause = pauseSchema.safeParse(annotations?.[PAUSED_UNTIL]).error?.issues[0];
  if (pause) refuse(`metadata.annotations["${PAUSED_UNTIL}"]`, pause.message);

  return { metadata: { name, project, labels, annotations, resourceVersion }, spec: spec as Spec };
}
