/** Their settings contain no secret. Those of others, such as `route53`, `etcd` or `tsig`, can. */
const HARMLESS = new Set([
  ...['autopath', 'bind', 'bufsize', 'cache', 'errors', 'forward', 'health', 'hosts', 'import'],
  ...['kubernetes', 'loadbalance', 'log', 'loop', 'prometheus', 'ready', 'reload', 'rewrite'],
]);
const TOKEN = /"(?:[^"\\]|\\[^])*"?|#.*|\n|[^\s#]+/g;
const ATOLL_MARKER = /^# (BEGIN|END) atoll\b/;

/** Each ends with its line or with the `{` that it opens. A `}` stands alone. */
function statementsOf(corefile: string): string[][] {
  const statements: string[][] = [[]];
  for (const [token] of corefile.matchAll(TOKEN)) {
    if (token === '}' || ATOLL_MARKER.test(token)) statements.push([token.trim()], []);
    else if (token === '\n') statements.push([]);
    else if (!token.startsWith('#')) statements.at(-1)?.push(token);
    if (token === '{') statements.push([]);
  }
  return statements.filter(words => words.length);
}

/** The zones and plugins of a Corefile, with only the settings that are known to contain no secret. */
export function outlineCorefile(corefile: string, { isInsideServer = false } = {}): string {
  const lines = [];
  const pluginDepth = isInsideServer ? 0 : 1;
  let depth = 0;
  let isHarmless = true;
  for (const words of statementsOf(corefile)) {
    const [first = ''] = words;
    if (first === '}') depth = Math.max(0, depth - 1);
    const indent = '    '.repeat(depth);
    const isPlugin = depth === pluginDepth && !/^[{}#]/.test(first);
    if (isPlugin) isHarmless = HARMLESS.has(first);

    if (isHarmless || depth < pluginDepth) lines.push(indent + words.join(' '));
    else if (isPlugin) lines.push(`${indent}${first} # any settings are left out`);
    if (words.at(-1) === '{') depth += 1;
  }
  return `${lines.join('\n')}\n`;
}
