import { InputError } from '@backstage/errors';

export interface FieldProblem {
  /** Such as `spec.clusters[0].quota`. */
  field: string;
  message: string;
  /** A key inside that field which the schema does not have. */
  unknownKey?: string;
  /** The budget with which it would have been accepted. */
  needs?: { project: string; cluster: string; quota: Record<string, string> };
}

const MAX_PROBLEMS = 10;

/** A refusal that names the fields that caused it. The API returns them as `error.problems`. */
export class InvalidResourceError extends InputError {
  readonly problems: FieldProblem[];

  constructor(...problems: FieldProblem[]) {
    const shown = problems.slice(0, MAX_PROBLEMS);
    super(shown.map(({ field, message }) => (field ? `${field}: ${message}` : message)).join('; '));
    this.problems = shown;
  }
}

export function refuse(field: string, message: string): never {
  throw new InvalidResourceError({ field, message });
}
