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
      /** A new namespace must be named `<project>` or `<project>-...`. Default: false. */
      requireProjectPrefix?: boolean;
      /**
       * Namespaces that no project can have, and whose pods pass network isolation.
       * Default: `ingress-nginx` and `monitoring`.
       */
      platformNamespaces?: string[];
      /** More keys, or domains of keys, that only platform admins may set on a namespace. */
      platformKeys?: string[];
    };
  };
}
