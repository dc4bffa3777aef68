import { Document, isPair, isScalar, parseAllDocuments, visit } from 'yaml';

function tidy(document: Document): void {
  visit(document, {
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

/** The resources in YAML or JSON text. A list, as `get` prints it, counts as its items. */
export function parseDocuments(text: string): unknown[] {
  const resources = parseAllDocuments(text, { merge: true }).flatMap(document => {
    const [error] = document.errors;
    if (error) throw new Error(error.message.replace(/:\n.*/s, ''));
    tidy(document);
    const value = (document.toJS() ?? []) as { items?: unknown };
    return (Array.isArray(value.items) ? value.items : value) as unknown;
  });
  if (!resources.length) throw new Error('it holds no resources');
  return resources;
}
