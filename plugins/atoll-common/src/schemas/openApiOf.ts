import { z } from 'zod';
import { sourceSchema } from '../api/applySchema';
import { importClusterSchema, registerClusterSchema } from '../api/onboarding';
import {
  feedQuerySchema,
  historyQuerySchema,
  listQuerySchema,
  resourceQuerySchema,
} from '../api/queries';
import { API_PREFIX } from '../api/types';
import { ResourceKind } from '../resources/Resource';
import { answerSchemas, storedSchemaOf } from './answerSchemas';
import { documentSchemaOf, inputSchemaOf, JsonSchema } from './jsonSchemas';

export interface ApiKind {
  kind: ResourceKind;
  actions?: string[];
  views?: string[];
  isReadOnly?: boolean;
}

const ref = (name: string): JsonSchema => ({ $ref: `#/components/schemas/${name}` });
const json = (schema: JsonSchema) => ({ 'application/json': { schema } });
const object = (properties: Record<string, JsonSchema>): JsonSchema => ({
  type: 'object',
  properties,
});
const listOf = (items: JsonSchema): JsonSchema => ({ type: 'array', items });
const itemsOf = (items: JsonSchema) => object({ items: listOf(items) });
const both = (...allOf: JsonSchema[]): JsonSchema => ({ allOf });

const inQuery = (schema: z.ZodType, required: string[] = []) =>
  Object.entries(inputSchemaOf(schema).properties ?? {}).map(([name, each]) => ({
    name,
    in: 'query',
    required: required.includes(name),
    schema: each,
  }));

function operation(
  operationId: string,
  answer: JsonSchema,
  parameters: object[] = [],
  body?: JsonSchema,
) {
  return {
    operationId,
    parameters,
    requestBody: body && { required: true, content: json(body) },
    responses: {
      200: { description: 'Done', content: json(answer) },
      default: { description: 'Refused or failed', content: json(ref('Refusal')) },
    },
  };
}

const dryRun = inQuery(resourceQuerySchema.pick({ dryRun: true }));
const consent = inQuery(resourceQuerySchema.pick({ dryRun: true, confirm: true }));
const NOT_FOR_READS = { dryRun: true, release: true, cascade: true, confirm: true } as const;
const pascal = (words: string) =>
  words.replace(/(?:^|-)(.)/g, (_, first: string) => first.toUpperCase());

function pathsOf({ kind: { kind, plural, scope }, actions = [], views = [], isReadOnly }: ApiKind) {
  const all = `/resources/${plural}`;
  const one = `${all}/{name}`;
  const named = (query: z.ZodType = resourceQuerySchema.pick({ project: true })) => [
    { name: 'name', in: 'path', required: true, schema: { type: 'string' } },
    ...inQuery(query, scope === 'project' ? ['project'] : []),
  ];
  const written = both(ref('WriteResult'), object({ resource: ref(kind) }));
  const write = (verb: string) =>
    isReadOnly ? undefined : operation(`${verb}${kind}`, written, consent, ref(`${kind}Document`));
  const history = both(ref('Page'), itemsOf(ref('HistoryEntry')));
  return [
    [
      all,
      {
        get: operation(
          `list${kind}`,
          both(ref('Page'), itemsOf(ref(kind))),
          inQuery(listQuerySchema.omit(NOT_FOR_READS)),
        ),
        put: write('apply'),
        post: write('create'),
      },
    ],
    [
      one,
      {
        get: operation(`get${kind}`, ref(kind), named()),
        delete: isReadOnly
          ? undefined
          : operation(
              `delete${kind}`,
              both(ref(kind), ref('Deletion')),
              named(resourceQuerySchema),
            ),
      },
    ],
    [
      `${one}/history`,
      {
        get: operation(`get${kind}History`, history, named(historyQuerySchema.omit(NOT_FOR_READS))),
      },
    ],
    [`${one}/verbs`, { get: operation(`get${kind}Verbs`, itemsOf({ type: 'string' }), named()) }],
    ...views.map(
      view =>
        [
          `${one}/views/${view}`,
          { get: operation(`view${kind}${pascal(view)}`, object({}), named()) },
        ] as const,
    ),
    ...actions.map(
      action =>
        [
          `${one}/actions/${action}`,
          {
            post: operation(
              `act${kind}${pascal(action)}`,
              ref(kind),
              [...named(), ...dryRun],
              object({}),
            ),
          },
        ] as const,
    ),
  ] as const;
}

/** The API of a hub with these kinds, from the schemas that it checks requests with. */
export function openApiOf(kinds: ApiKind[]) {
  const writable = kinds.filter(each => !each.isReadOnly);
  const feed = (name: string) => ({ get: operation(name, ref('Feed'), inQuery(feedQuerySchema)) });
  const onboard = (name: string, body: z.ZodType, answer: string) => ({
    post: operation(name, both(ref('WriteResult'), ref(answer)), consent, inputSchemaOf(body)),
  });
  const documents = itemsOf({ oneOf: writable.map(({ kind }) => ref(`${kind.kind}Document`)) });
  return {
    openapi: '3.1.0',
    info: { title: 'Atoll', version: API_PREFIX.slice(1) },
    servers: [{ url: `/api/atoll${API_PREFIX}` }],
    security: [{ backstage: [] }],
    paths: {
      '/health': { get: { ...operation('getHealth', object({})), security: [] } },
      '/me': { get: operation('getCaller', ref('Caller')) },
      '/me/denied': { get: operation('listDenied', itemsOf({ type: 'string' })) },
      '/kinds': { get: operation('listKinds', itemsOf(ref('KindSummary'))) },
      '/apply': {
        post: operation(
          'applyAll',
          both(itemsOf(ref('WriteResult')), object({ pruned: listOf(ref('Deletion')) })),
          consent,
          both(documents, object({ source: inputSchemaOf(sourceSchema) })),
        ),
      },
      '/history': {
        get: operation(
          'getHistory',
          both(ref('Page'), itemsOf(ref('HistoryEntry'))),
          inQuery(historyQuerySchema.omit(NOT_FOR_READS)),
        ),
      },
      '/changes': feed('getChanges'),
      '/directory': feed('getDirectory'),
      '/clusters/import': onboard('importCluster', importClusterSchema, 'Preflight'),
      '/clusters/register': onboard('registerCluster', registerClusterSchema, 'JoinCommand'),
      ...Object.fromEntries<object>(kinds.flatMap(pathsOf)),
    },
    components: {
      securitySchemes: { backstage: { type: 'http', scheme: 'bearer' } },
      schemas: Object.fromEntries<JsonSchema>([
        ...Object.entries(answerSchemas).map(
          ([name, schema]) => [name, inputSchemaOf(schema)] as const,
        ),
        ...kinds.map(({ kind }) => [kind.kind, inputSchemaOf(storedSchemaOf(kind))] as const),
        ...writable.map(({ kind }) => [`${kind.kind}Document`, documentSchemaOf(kind)] as const),
      ]),
    },
  };
}
