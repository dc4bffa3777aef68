import { ButtonLink } from '@backstage/ui';

export function TemplateButton({ template, children }: { template: string; children: string }) {
  return <ButtonLink href={`/create/templates/default/${template}`}>{children}</ButtonLink>;
}
