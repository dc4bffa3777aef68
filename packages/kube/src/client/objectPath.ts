import { KubeType } from '../objects/KubeObject';

/** The rule by which Kubernetes and its code generators name a kind's collection. */
function pluralOf(kind: string): string {
  const singular = kind.toLowerCase();
  if (singular.endsWith('s')) return `${singular}es`;
  return /[^aeiou]y$/.test(singular) ? `${singular.slice(0, -1)}ies` : `${singular}s`;
}

/** The URL path of a collection or, with a name, of one object. */
export function objectPath(
  { apiVersion, kind }: KubeType,
  { namespace, name }: { namespace?: string; name?: string } = {},
): string {
  return [
    apiVersion.includes('/') ? `/apis/${apiVersion}` : `/api/${apiVersion}`,
    ...(namespace ? ['namespaces', encodeURIComponent(namespace)] : []),
    pluralOf(kind),
    ...(name === undefined ? [] : [encodeURIComponent(name)]),
  ].join('/');
}
