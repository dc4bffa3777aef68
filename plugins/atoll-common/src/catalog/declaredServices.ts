import { InputError } from '@backstage/errors';

const SERVICE = /^([a-z0-9-]+\.[a-z0-9-]+)(?:\.svc\.clusterset\.local\.?)?$/;

/** The DNS names that an entity lists under `atoll.dev/provides` or `atoll.dev/consumes`. */
export function declaredServices(
  annotations: Record<string, string> | undefined,
  key: string,
): string[] {
  const words = annotations?.[key]?.toLowerCase().match(/[^\s,]+/g) ?? [];
  const names = words.map(word => {
    const name = SERVICE.exec(word)?.[1];
    if (!name) throw new InputError(`${key}: "${word}" must be <service>.<namespace>`);
    return `${name}.svc.clusterset.local`;
  });
  return [...new Set(names)];
}
