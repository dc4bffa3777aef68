import { Project } from '@atoll/backstage-plugin-atoll-common';

export const podSecurityLabel = ({ spec }: Pick<Project, 'spec'>) => ({
  'pod-security.kubernetes.io/enforce': spec.policy?.podSecurity ?? 'baseline',
});
