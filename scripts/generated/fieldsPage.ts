import { join } from 'node:path';
import { atollKinds, editorSchemaOf } from '@atoll/backstage-plugin-atoll-common';
import ts from 'typescript';

interface Schema {
  type?: string | string[];
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  additionalProperties?: Schema | boolean;
  anyOf?: Schema[];
}

/** People write these kinds. Atoll writes the others. */
const WRITTEN = /^(Cluster(Set|Upgrade|Inventory)?|Project.*|.*Request|Extension.+)$/;

const code = (value: unknown) => `\`${typeof value === 'string' ? value : JSON.stringify(value)}\``;

function typeInWords(schema: Schema): string {
  const choices = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (choices) return choices.map(code).join(', ');
  if (schema.anyOf) return [...new Set(schema.anyOf.map(typeInWords))].join(' or ');
  const [type = 'any'] = [schema.type ?? []].flat();
  if (type === 'array') return `list of ${typeInWords(schema.items ?? {})}`;
  return type === 'object' && !schema.properties ? 'map' : type;
}

/** The schema has each field's rules, and its type has the comment. */
function rowsOf(checker: ts.TypeChecker, schema: Schema, type?: ts.Type, path = ''): string[] {
  const known = type?.getNonNullableType();
  if (schema.items) return rowsOf(checker, schema.items, known?.getNumberIndexType(), `${path}[]`);
  return Object.entries(schema.properties ?? {}).flatMap(([name, field]) => {
    const symbol = known?.getProperty(name);
    const fieldPath = path ? `${path}.${name}` : name;
    const presence = schema.required?.includes(name) ? 'required' : '';
    const cells = [
      code(fieldPath),
      typeInWords(field),
      field.default === undefined ? presence : code(field.default),
      ts.displayPartsToString(symbol?.getDocumentationComment(checker)).replace(/\s+/g, ' '),
    ];
    return [
      `| ${cells.map(cell => cell.replaceAll('|', '\\|')).join(' | ')} |`,
      ...rowsOf(checker, field, symbol && checker.getTypeOfSymbol(symbol), fieldPath),
    ];
  });
}

/** `docs/fields.md`, from the schemas that the hub checks requests with. */
export function fieldsPage(root: string): string {
  const entry = join(root, 'plugins/atoll-common/src/index.ts');
  const options = { strict: true, module: ts.ModuleKind.Preserve, target: ts.ScriptTarget.ESNext };
  const program = ts.createProgram([entry], { ...options, types: [] });
  const checker = program.getTypeChecker();
  const source = program.getSourceFile(entry);
  const module = source && checker.getSymbolAtLocation(source);
  const exported = module ? checker.getExportsOfModule(module) : [];

  const sections = atollKinds
    .filter(({ kind }) => WRITTEN.test(kind))
    .map(kind => {
      const alias = exported.find(each => each.name === kind.kind);
      if (!alias) throw new Error(`The type ${kind.kind} is not exported`);
      const spec = checker.getDeclaredTypeOfSymbol(alias).getProperty('spec');
      const schema = editorSchemaOf([kind]).allOf?.[0]?.then as Schema;
      const rows = rowsOf(
        checker,
        schema.properties?.spec ?? {},
        spec && checker.getTypeOfSymbol(spec),
      );
      return `## ${kind.kind}\n\n| Field | Type | Default | Note |\n| - | - | - | - |\n${rows.join('\n')}`;
    });
  return `# Fields

This page lists the fields under \`spec\` of each kind that people write. \`npm run generate\` makes it from the schemas that the hub checks requests with.
A field marked as required is needed only where its parent is given. [Resources](resources.md) links to the page that explains each kind.

${sections.join('\n\n')}
`;
}
