import { posix } from 'node:path';
import GithubSlugger from 'github-slugger';
import { marked, Token, Tokens } from 'marked';

function tokensOf<T extends Token>(text: string, ...types: T['type'][]): T[] {
  const found: T[] = [];
  void marked.walkTokens(marked.lexer(text), token => {
    if (types.includes(token.type)) found.push(token as T);
  });
  return found;
}

function anchorsOf(text: string): string[] {
  const slugger = new GithubSlugger();
  return tokensOf<Tokens.Heading>(text, 'heading').map(heading => slugger.slug(heading.text));
}

/** The relative links of these Markdown pages that lead to no file or no heading. */
export function brokenLinks(pages: Map<string, string>, exists: (path: string) => boolean) {
  return [...pages].flatMap(([page, text]) =>
    tokensOf<Tokens.Link | Tokens.Image>(text, 'link', 'image').flatMap(({ href }) => {
      if (URL.canParse(href)) return [];
      const [file, anchor] = href.split('#');
      const target = file ? posix.join(posix.dirname(page), file) : page;
      // TechDocs serves only that folder.
      if (page.startsWith('docs/') && !target.startsWith('docs/'))
        return `${page}: ${href} is outside docs/`;
      if (!exists(target)) return `${page}: ${href} does not exist`;
      const isThere = !anchor || anchorsOf(pages.get(target) ?? '').includes(anchor);
      return isThere ? [] : `${page}: ${href} names no heading`;
    }),
  );
}
