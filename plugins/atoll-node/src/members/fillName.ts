/** Puts the parts of a reference, such as `user:default/kim`, into a cluster's name template. */
export function fillName(template: string, ref: string): string {
  const [namespace = '', name = ''] = ref.slice(ref.indexOf(':') + 1).split('/');
  // A whole reference is Backstage's own name for someone, which its tokens have in lower case.
  const parts = { ref: ref.toLowerCase(), namespace, name };
  return template.replace(
    /\{(ref|namespace|name)\}/g,
    (_, part: keyof typeof parts) => parts[part],
  );
}
