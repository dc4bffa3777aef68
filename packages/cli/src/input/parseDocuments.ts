import { parseYamlDocuments } from '@atoll/backstage-plugin-atoll-common';
import { Document, isCollection, isMap, isNode, isPair, isScalar, LineCounter, visit } from 'yaml';

const MAX_ALIAS_USES = 100;

export interface SourceDocument {
  value: unknown;
  /** The line of a field, or of the nearest one above it that the file has. */
  lineOf(path: string[]): number;
}

function tidy(document: Document): void {
  visit(document, {
    Alias(_, alias, path) {
      const target = alias.resolve(document);
      if (target && path.includes(target))
        throw new Error(`the alias *${alias.source} is inside its own anchor`);
    },
    // `007` and `1.10` would not survive as numbers. The hub reads either form where it wants text.
    Scalar(_, node) {
      if (typeof node.value === 'number' && String(node.value) !== node.source) {
        node.value = node.source;
      }
    },
    // A key with nothing after it means "not set", except in a chart's values, where null counts.
    Pair(_, { value }, path) {
      const isEmpty = value === null || (isScalar(value) && value.value === null);
      const inValues = path.some(at => isPair(at) && isScalar(at.key) && at.key.value === 'values');
      return isEmpty && !inValues ? visit.REMOVE : undefined;
    },
  });
}

function expand(document: Document): unknown {
  try {
    // The library counts the anchor too.
    return document.toJS({ maxAliasCount: MAX_ALIAS_USES + 1 });
  } catch (error) {
    if (!(error instanceof Error) || !error.message.includes('alias count')) throw error;
    throw new Error(`an anchor may be used ${MAX_ALIAS_USES} times, through other aliases too`, {
      cause: error,
    });
  }
}

function offsetOf(node: unknown, [step, ...rest]: string[]): number | undefined {
  if (step === undefined || !isCollection(node)) return undefined;
  const pair = isMap(node) ? node.items.find(({ key }) => String(key) === step) : undefined;
  const child = isMap(node) ? pair?.value : node.items[Number(step)];
  const start = pair?.key ?? child;
  return offsetOf(child, rest) ?? (isNode(start) ? start.range?.[0] : undefined);
}

/** The resources in YAML or JSON text. A list, as `get` prints it, counts as its items. */
export function parseDocuments(text: string): SourceDocument[] {
  const lineCounter = new LineCounter();
  // Files that were joined into one each bring their byte order mark.
  const joined = text.replace(/^\uFEFF/gm, '');
  return parseYamlDocuments('', joined, lineCounter).flatMap(document => {
    const [error] = document.errors;
    if (error) throw new Error(error.message.replace(/:\n.*/s, ''));
    tidy(document);
    const at = (value: unknown, ...above: string[]): SourceDocument => ({
      value,
      lineOf(path) {
        const { contents } = document;
        return lineCounter.linePos(
          offsetOf(contents, [...above, ...path]) ?? contents?.range[0] ?? 0,
        ).line;
      },
    });
    const value = (expand(document) ?? []) as { items?: unknown };
    if (Array.isArray(value.items))
      return value.items.map((item, index) => at(item, 'items', `${index}`));
    return Array.isArray(value) ? value.map((item, index) => at(item, `${index}`)) : at(value);
  });
}
