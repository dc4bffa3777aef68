import { InputError } from '@backstage/errors';

export interface Unconfirmed {
  /** What the request's `confirm` must contain. */
  name: string;
  warning: string;
}

/** A change would destroy something. The API returns the details as `error.unconfirmed`. */
export class UnconfirmedError extends InputError {
  constructor(readonly unconfirmed: Unconfirmed[]) {
    const others = unconfirmed.length > 1 ? `, and the ${unconfirmed.length - 1} like it` : '';
    super(`${unconfirmed[0]?.warning}. Confirm it with its name${others}`);
  }
}
