import { FieldProblem } from '../resources/InvalidResourceError';
import { Unconfirmed } from '../resources/UnconfirmedError';
import { PreflightCheck } from './onboarding';

/** The hub's refusal, with its own words as the message. */
export class AtollApiError extends Error {
  override readonly name = 'AtollApiError';

  constructor(
    readonly status: number,
    message: string,
    readonly problems: FieldProblem[] = [],
    /** The whole report, when an import's preflight failed. */
    readonly checks: PreflightCheck[] = [],
    /** Of several documents, the index of the one that was refused. */
    readonly document?: number,
    /** What must be confirmed for the same request to go through. */
    readonly unconfirmed: Unconfirmed[] = [],
  ) {
    super(message);
  }

  static async fromResponse(response: Response): Promise<AtollApiError> {
    const body = (await response.json().catch(() => ({}))) as {
      error?: {
        message?: string;
        problems?: FieldProblem[];
        checks?: PreflightCheck[];
        document?: number;
        unconfirmed?: Unconfirmed[];
      };
    };
    const {
      message = `The hub answered ${response.status} ${response.statusText}`,
      problems,
      checks,
      document,
      unconfirmed,
    } = body.error ?? {};
    return new AtollApiError(response.status, message, problems, checks, document, unconfirmed);
  }
}
