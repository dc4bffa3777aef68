export interface Config {
  atoll?: {
    governance?: {
      /** The ClusterRole that each project role is bound to in the project's namespaces. */
      clusterRoles?: {
        /** Default: `admin`. */
        admin?: string;
        /** Default: `edit`. */
        developer?: string;
        /** Default: `view`. */
        viewer?: string;
      };
    };
  };
}
