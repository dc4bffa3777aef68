import { AtollApiError, budgetRequestFor } from '@atoll/backstage-plugin-atoll-common';
import toPath from 'lodash/toPath';
import { stringify } from 'yaml';
import { FileDocument } from './readDocuments';

/** Puts file and line before each problem that the hub found in one of the documents. */
export function locateRefusal(error: unknown, documents: FileDocument[]): unknown {
  if (!(error instanceof AtollApiError)) return error;
  const document = documents[error.document ?? -1];
  if (!document) return error;

  const [, heading, cause = error.message] =
    /^Document \d+(?: \((.*?)\))?: (.*)/s.exec(error.message) ?? [];
  const problems = error.problems.length ? error.problems : [{ field: '', message: cause }];
  const lines = problems.map(({ field, message, unknownKey }) => {
    const line = document.lineOf([...toPath(field), ...(unknownKey ? [unknownKey] : [])]);
    return [`${document.file}:${line}`, heading, field, message].filter(Boolean).join(': ');
  });
  const request = budgetRequestFor(error.problems);
  const offer = request
    ? `\n\nTo ask a platform admin for the budget, give this a reason and apply it. On a new cluster, what it leaves out has no cap:\n\n${stringify({ ...request, spec: { ...request.spec, reason: '' } })}`
    : '';
  return new Error(lines.join('\nerror: ') + offer, { cause: error });
}
