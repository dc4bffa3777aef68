import { Project } from '@atoll/backstage-plugin-atoll-common';

export const LEVEL_LABEL = 'pod-security.kubernetes.io/enforce';
const LEVELS = ['privileged', 'baseline', 'restricted'];

export const isLooser = (level: string, than: string) =>
  LEVELS.indexOf(level) < LEVELS.indexOf(than);

export const podSecurityLabel = ({ spec }: Pick<Project, 'spec'>) => ({
  [LEVEL_LABEL]: spec.policy?.podSecurity ?? 'baseline',
});
