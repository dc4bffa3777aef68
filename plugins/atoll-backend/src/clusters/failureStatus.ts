const REASONS: Record<number, string | undefined> = {
  400: 'BadRequest',
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'NotFound',
  503: 'ServiceUnavailable',
};

/** An error as an API server gives it, so that its clients show the message. */
export const failureStatus = (code: number, message: string) => ({
  ...{ apiVersion: 'v1', kind: 'Status', status: 'Failure' },
  ...{ code, reason: REASONS[code], message },
});
