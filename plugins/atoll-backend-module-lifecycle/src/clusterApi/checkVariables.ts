import { Provision, refuse } from '@atoll/backstage-plugin-atoll-common';
import { OfferedClass } from '@atoll/backstage-plugin-atoll-node';
import { Ajv, ErrorObject } from 'ajv';
import addFormats from 'ajv-formats';

type Schema = Record<string, unknown>;

const isSchema = (value: unknown): value is Schema => typeof value === 'object' && value !== null;

/**
 * Turns OpenAPI 3.0's dialect into JSON Schema, and refuses unknown fields as Cluster API does.
 * Patterns are left to Cluster API: they are Go's, and would mean something else here.
 */
function toJsonSchema(schema: Schema): Schema {
  const { properties, items, additionalProperties } = schema;
  const result = { ...schema };
  for (const key of [
    'pattern',
    'allOf',
    'anyOf',
    'oneOf',
    'not',
    'exclusiveMinimum',
    'exclusiveMaximum',
  ])
    Reflect.deleteProperty(result, key);
  if (schema.exclusiveMinimum) result.exclusiveMinimum = schema.minimum;
  if (schema.exclusiveMaximum) result.exclusiveMaximum = schema.maximum;
  if (isSchema(items)) result.items = toJsonSchema(items);
  if (isSchema(additionalProperties))
    result.additionalProperties = toJsonSchema(additionalProperties);
  if (isSchema(properties)) {
    result.properties = Object.fromEntries(
      Object.entries(properties).map(([key, each]) => [
        key,
        isSchema(each) ? toJsonSchema(each) : {},
      ]),
    );
    result.additionalProperties ??= schema['x-kubernetes-preserve-unknown-fields'] === true;
  }
  return result;
}

function explain({ message, params }: ErrorObject): string {
  const { allowedValues, additionalProperty } = params as {
    allowedValues?: unknown[];
    additionalProperty?: string;
  };
  if (additionalProperty) return `has no field "${additionalProperty}"`;
  return allowedValues
    ? `must be one of ${allowedValues.map(each => JSON.stringify(each)).join(', ')}`
    : (message ?? 'is wrong');
}

/** @param present Those that the engine's object has from others, or by default. */
export function checkVariables(
  { name: className, spec }: OfferedClass,
  given: Provision['variables'] = {},
  present: string[] = [],
): void {
  const known = spec.variables.map(each => each.name);
  const unknown = Object.keys(given).find(name => !known.includes(name));
  if (unknown)
    refuse(
      `spec.provision.variables.${unknown}`,
      `the class ${className} has no such variable. It has: ${known.join(', ') || 'none'}`,
    );

  const ajv = addFormats(new Ajv({ strict: false, logger: false, useDefaults: true }));
  for (const { name, required, schema } of spec.variables) {
    const field = `spec.provision.variables.${name}`;
    const value = Object.hasOwn(given, name) ? given[name] : undefined;
    if (value === undefined) {
      const purpose =
        name === spec.machinesVariable ? ', and lists the machines that you have prepared' : '';
      if (required && schema.default === undefined && !present.includes(name))
        refuse(field, `is required by the class ${className}${purpose}`);
      continue;
    }
    const validate = ajv.compile(toJsonSchema(schema));
    const [error] = validate(structuredClone(value)) ? [] : (validate.errors ?? []);
    if (error) refuse(field + error.instancePath.replaceAll('/', '.'), explain(error));
  }
}
