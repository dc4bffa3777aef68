import { KindSummary } from '@atoll/backstage-plugin-atoll-common';
import { ButtonLink } from '@backstage/ui';
import { useMayCreate } from '../api/queries';

interface TemplateButtonProps {
  template: string;
  /** It shows to those who may create one. */
  makes: KindSummary;
  project?: string;
  variant?: 'secondary';
  children: string;
}

export function TemplateButton({
  template,
  makes,
  project,
  variant,
  children,
}: TemplateButtonProps) {
  if (!useMayCreate(makes, project)) return null;
  const query = project ? `?${new URLSearchParams({ formData: JSON.stringify({ project }) })}` : '';
  return (
    <ButtonLink variant={variant} href={`/create/templates/default/${template}${query}`}>
      {children}
    </ButtonLink>
  );
}
