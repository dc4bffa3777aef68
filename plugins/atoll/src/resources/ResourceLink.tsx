import { ResourceName } from '@atoll/backstage-plugin-atoll-common';
import { useRouteRef } from '@backstage/core-plugin-api';
import { Link } from '@backstage/ui';
import { Fragment, ReactNode } from 'react';
import { rootRouteRef } from '../routes';

const PAGES: Record<string, string> = {
  Cluster: 'clusters',
  ClusterUpgrade: 'clusters/upgrades',
  ClusterSet: 'network',
  Project: 'projects',
  ProjectNamespace: 'projects',
  ExportedService: 'services',
  ExportRequest: 'requests',
  AccessRequest: 'requests/access',
  BudgetRequest: 'requests/budget',
  ExtensionInstall: 'extensions/installs',
  ExtensionRollout: 'extensions/rollouts',
};

const MAX_LISTED = 5;

/** Wherever the app has mounted Atoll. */
export function useAtollPath() {
  const root = useRouteRef(rootRouteRef)().replace(/\/$/, '');
  return (path: string) => `${root}/${path}`;
}

export const pathOf = (kind: string, { project, name }: Partial<ResourceName> = {}) =>
  [PAGES[kind], ...[project, name].flatMap(part => (part ? encodeURIComponent(part) : []))].join(
    '/',
  );

export function AtollLink({ to, children }: { to: string; children: ReactNode }) {
  return <Link href={useAtollPath()(to)}>{children}</Link>;
}

export function ResourceLink({
  kind,
  name,
  project,
  children,
}: ResourceName & { kind: string; children?: ReactNode }) {
  return <AtollLink to={pathOf(kind, { name, project })}>{children ?? name}</AtollLink>;
}

export const clusterLinks = (names: string[] = []) => [
  ...names.slice(0, MAX_LISTED).map((name, index) => (
    <Fragment key={name}>
      {index > 0 && ', '}
      <ResourceLink kind="Cluster" name={name} />
    </Fragment>
  )),
  ...(names.length > MAX_LISTED
    ? [<span key=" " title={names.join(', ')}>{` and ${names.length - MAX_LISTED} more`}</span>]
    : []),
];
