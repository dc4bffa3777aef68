/** Whether one of the caller's projects may call a service from one of its clusters. */
export interface ProjectAccess {
  project: string;
  cluster: string;
  /** `Unavailable` means that no AccessRequest could change it. */
  state: 'Admitted' | 'Requested' | 'NotAdmitted' | 'Unavailable';
  message: string;
  /** The project's AccessRequest for the service. */
  request?: string;
}

/** When a project's pods on one cluster last called a service. Without `project`, they were in none. */
export interface ServiceCaller {
  project?: string;
  cluster: string;
  calledAt?: string;
  refusedAt?: string;
}

export interface GrantUse {
  /** Missing for the export's own grant. */
  accessRequest?: { project: string; name: string };
  /** Missing means every team. */
  projects?: string[];
  clusters: string[];
  callers: ServiceCaller[];
  /** Nobody has used it for `UNUSED_DAYS`, and calls were counted for all that time. */
  isUnused: boolean;
}

export interface ServiceUse {
  grants: GrantUse[];
  refused: ServiceCaller[];
  /** The consumers whose calls are not counted. */
  uncounted: string[];
}

export const UNUSED_DAYS = 30;

/** For people: `billing on east`. */
export const describeCaller = ({ project, cluster }: ServiceCaller) =>
  `${project ?? 'a caller in no project'} on ${cluster}`;

/** Who an export's grant lets in. */
export const describeProjects = (projects: string[] | undefined) =>
  projects
    ? [...projects, 'teams whose access requests are approved']
        .join(', ')
        .replace(/^teams/, 'Only teams')
    : 'Every team on those clusters';
