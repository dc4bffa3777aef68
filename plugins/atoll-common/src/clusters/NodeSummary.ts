/** A row of a cluster's view `nodes`. */
export type NodeSummary = {
  name: string;
  state: 'Ready' | 'Cordoned' | 'NotReady';
  roles: string[];
  version?: string;
  address?: string;
  cpu?: string;
  memory?: string;
};
