import { Lexer, Parser } from 'yaml';
import { refuse } from './InvalidResourceError';

const MAX_DEPTH = 64;

/** The parser would spend seconds and hundreds of megabytes before its stack overflows. */
export function refuseDeepYaml(field: string, text: string): void {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > MAX_DEPTH)
      refuse(field, `it is nested deeper than the limit of ${MAX_DEPTH} levels`);
  }
}
