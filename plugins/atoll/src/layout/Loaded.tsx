import { AtollApiError } from '@atoll/backstage-plugin-atoll-common';
import { Alert, Button, Skeleton } from '@backstage/ui';
import { RiLockLine, RiSearchLine } from '@remixicon/react';
import { ReactNode } from 'react';
import { Note, Notice, Stack } from './boxes';

export interface Loadable<T> {
  data?: T;
  error: Error | null;
  refetch(): unknown;
}

export const statusOf = (error: unknown) =>
  error instanceof AtollApiError ? error.status : undefined;

export const NoAccess = ({ children }: { children: ReactNode }) => (
  <Notice>
    <RiLockLine aria-hidden />
    <div>You have no access to this.</div>
    <Note>{children}</Note>
  </Notice>
);

/** Shows that a query loads, is refused or has failed. After a failure, it keeps what it had. */
export function Loaded<T>({
  query,
  children,
}: {
  query: Loadable<T>;
  children: (data: T) => ReactNode;
}) {
  const { data, error } = query;
  const status = statusOf(error);
  if (status === 403) return <NoAccess>{error?.message}</NoAccess>;
  if (status === 404)
    return (
      <Notice>
        <RiSearchLine aria-hidden />
        <div>{data === undefined ? error?.message : 'It is gone now'}.</div>
      </Notice>
    );
  if (data === undefined && !error) {
    return (
      <div role="status" aria-label="Loading">
        <Stack>
          {['60%', '100%', '80%'].map(width => (
            <Skeleton key={width} width={width} height={20} />
          ))}
        </Stack>
      </div>
    );
  }
  return (
    <>
      {error && (
        <Alert
          role="alert"
          status="danger"
          icon
          title={data === undefined ? 'This cannot be read' : 'This may be out of date'}
          description={status ? error.message : `The hub does not answer: ${error.message}`}
          customActions={
            <Button variant="secondary" onPress={() => void query.refetch()}>
              Try again
            </Button>
          }
        />
      )}
      {data !== undefined && children(data)}
    </>
  );
}
