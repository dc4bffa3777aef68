/** Puts the parts of a reference, such as `user:default/kim`, into a cluster's name template. */
export function fillName(template: string, ref: string): string {
  const [namespace = '', name = ''] = ref.slice(ref.indexOf(':') + 1).split('/');
  const parts = { ref, namespace, name };
  return template.replace(
    /\{(ref|namespace|name)\}/g,
    (_, part: keyof typeof parts) => parts[part],
  );
}
