import { PreflightCheck } from '@atoll/backstage-plugin-atoll-common';
import { Finding } from '@atoll/diagnosis';
import { formatTable } from './formatTable';

export const formatChecks = (checks: (PreflightCheck | Finding)[]) =>
  formatTable([
    ['CHECK', 'RESULT', 'DETAIL'],
    ...checks.map(({ name, status, message, remedy }) => [
      name,
      status,
      remedy ? `${message}. ${remedy}` : message,
    ]),
  ]);
