import { parse } from 'yaml';

/** Labels or annotations, one on each line, as YAML or as kubectl prints them. Every value stays text. */
export function parsePairs(text: string): unknown {
  const asYaml = text.replace(
    /^([-\w./]+)=(.*)$/gm,
    (_, key: string, value: string) => `${key}: ${JSON.stringify(value.trim())}`,
  );
  const pairs = (parse(asYaml, { schema: 'failsafe' }) as unknown) || undefined;
  if (pairs && (typeof pairs !== 'object' || Array.isArray(pairs)))
    throw new Error('must have one on each line, such as team=shop');
  return pairs;
}
