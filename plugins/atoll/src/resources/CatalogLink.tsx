import { useEntityRefLink } from '@backstage/plugin-catalog-react';
import { Link } from '@backstage/ui';

/** To the entity of a cluster or a project, which has the same name. */
export function CatalogLink({ kind, name }: { kind: 'Resource' | 'System'; name: string }) {
  const linkTo = useEntityRefLink();
  return <Link href={linkTo({ kind, namespace: 'default', name })}>{name}</Link>;
}
