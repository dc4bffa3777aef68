import { z } from 'zod';
import { documentSchema } from '../resources/parseResource';
import { API_VERSION, ResourceKind } from '../resources/Resource';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** What a person may type. Rules that span fields or resources are checked only by the hub. */
export function inputSchemaOf(schema: z.ZodType): JsonSchema {
  const { $schema, $defs, ...rest } = z.toJSONSchema(schema, {
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      // Text may be typed as a number or a boolean, and the hub converts it.
      if (zodSchema instanceof z.ZodPipe && jsonSchema.type === 'string')
        Object.assign(jsonSchema, { type: ['string', 'number', 'boolean'] });
    },
  });
  // A reference would not resolve inside another document. Only what recurses has one, as "any JSON" does.
  return JSON.parse(JSON.stringify(rest), (key, value: unknown) =>
    key === '$ref' ? undefined : value,
  ) as JsonSchema;
}

/** A document of one kind, as in a file. */
export function documentSchemaOf(kind: ResourceKind): JsonSchema {
  return {
    title: kind.kind,
    ...inputSchemaOf(documentSchema(kind).required({ apiVersion: true, kind: true })),
  };
}

/** For editors: a document of any of these kinds. */
export function editorSchemaOf(kinds: readonly ResourceKind[]): JsonSchema {
  return {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    title: 'Atoll resource',
    type: 'object',
    required: ['apiVersion', 'kind'],
    properties: {
      apiVersion: { const: API_VERSION },
      kind: { enum: kinds.map(({ kind }) => kind) },
    },
    // With `oneOf`, an editor would report every kind's complaints.
    allOf: kinds.map(kind => ({
      if: { properties: { kind: { const: kind.kind } }, required: ['kind'] },
      then: documentSchemaOf(kind),
    })),
  };
}
