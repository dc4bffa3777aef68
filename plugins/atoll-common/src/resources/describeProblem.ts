import { FieldProblem } from './InvalidResourceError';

/** `expiresAt` reads "expires at". A key such as `requests.cpu` stays as it is. */
export const nameInWords = (name: string) =>
  /^[a-zA-Z]+$/.test(name) ? name.replace(/(?<=[a-z])[A-Z]/g, s => ` ${s.toLowerCase()}`) : name;

const LACKS_SUBJECT = /^(is|are|must|may|needs|does|do|cannot|takes)\b/;

/** A refusal for someone who filled in a form, and never saw the document's fields. */
export function describeProblem({ field, message }: FieldProblem): string {
  const [, key, name] = /(?:\["(.*)"\]|(\w+))(?:\[\d+\])*$/.exec(field) ?? [];
  if (!LACKS_SUBJECT.test(message)) return message.replace(/^(asked|the|project)\b/, capitalize);
  return `${key ?? capitalize(nameInWords(name ?? 'this'))} ${message}`;
}

const capitalize = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
