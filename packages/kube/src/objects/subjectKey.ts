import { RoleBinding } from './builtinTypes';

export type Subject = NonNullable<RoleBinding['subjects']>[number];

/** The same for each way to name someone: a ServiceAccount also goes by its user name, or without the binding's own namespace. */
export function subjectKey({ kind, name, namespace }: Subject, boundIn = ''): string {
  return kind === 'ServiceAccount'
    ? `User system:serviceaccount:${namespace || boundIn}:${name}`
    : `${kind} ${name}`;
}
