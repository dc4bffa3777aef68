import { PreflightCheck } from '@atoll/backstage-plugin-atoll-common';
import { formatTable } from './formatTable';

export const formatChecks = (checks: PreflightCheck[]) =>
  formatTable([
    ['CHECK', 'RESULT', 'DETAIL'],
    ...checks.map(({ name, status, message, remedy }) => [
      name,
      status,
      remedy ? `${message}. ${remedy}` : message,
    ]),
  ]);
