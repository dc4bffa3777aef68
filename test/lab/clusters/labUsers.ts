export const LAB_USERS = ['admin', 'owner', 'developer', 'outsider'] as const;
export type LabUser = (typeof LAB_USERS)[number];

export const GROUPS_OF_USER: Record<LabUser, string[]> = {
  admin: ['system:masters'],
  owner: ['group:default/team-shop'],
  developer: [],
  outsider: [],
};
