import {
  Document,
  isScalar,
  Lexer,
  LineCounter,
  parseAllDocuments,
  Parser,
  visit,
  YAMLParseError,
} from 'yaml';
import { refuse } from './InvalidResourceError';

const MAX_DEPTH = 64;
const MAX_ALIASES = 1_000;

/** The parser would spend seconds and hundreds of megabytes on these. */
function refuseCostly(field: string, text: string): void {
  const parser = new Parser();
  let aliases = 0;
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > MAX_DEPTH)
      refuse(field, `it is nested deeper than the limit of ${MAX_DEPTH} levels`);
    if (lexeme.startsWith('*') && ++aliases > MAX_ALIASES)
      refuse(field, `it has more than the limit of ${MAX_ALIASES} aliases`);
  }
}

/** The parser's own check compares each key of a map with all the others. */
function noteRepeatedKeys(document: Document, lines: LineCounter): void {
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key) || seen.size < seen.add(key.value).size) continue;
        const start = key.range?.[0] ?? 0;
        const place = lines.linePos(start);
        const message = `Map keys must be unique at line ${place.line}, column ${place.col}`;
        const error = new YAMLParseError([start, start + 1], 'DUPLICATE_KEY', message);
        document.errors.push(Object.assign(error, { linePos: [place] }));
        return visit.BREAK;
      }
      return undefined;
    },
  });
}

/** Parses people's YAML, in a time that grows only with its length. */
export function parseYamlDocuments(field: string, text: string, lineCounter = new LineCounter()) {
  refuseCostly(field, text);
  const documents = parseAllDocuments(text, { merge: true, uniqueKeys: false, lineCounter });
  for (const document of documents) noteRepeatedKeys(document, lineCounter);
  return documents;
}
