/** An API server's refusal, or an `ERROR` event of a watch. */
export class KubeError extends Error {
  override readonly name = 'KubeError';

  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }

  /** `body` is a `Status` object, or any text when a proxy answered. */
  static fromResponse(code: number, body: string): KubeError {
    try {
      const { message } = JSON.parse(body) as { message?: string };
      return new KubeError(code, message || `The API server answered ${code}`);
    } catch {
      return new KubeError(code, `The API server answered ${code}: ${body.trim().slice(0, 200)}`);
    }
  }
}

export function isKubeError(error: unknown, ...codes: number[]): error is KubeError {
  return error instanceof KubeError && codes.includes(error.code);
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}
