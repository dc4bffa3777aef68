export interface Config {
  atoll?: {
    /** With `single-cluster`, projects may use the global cluster. Default: `multi-cluster`. */
    deploymentMode?: 'multi-cluster' | 'single-cluster';

    /**
     * Encrypts cluster credentials. The first key is used for writing; the others only open what
     * they encrypted earlier. Make one with `openssl rand -base64 32`.
     * @deepVisibility secret
     */
    encryptionKeys?: string[];

    access?: {
      /** Users, groups and `service:<subject>` callers who may do everything. */
      admins?: string[];
      /** Those who may read everything and change nothing. */
      auditors?: string[];
    };

    helm?: {
      /** Helm 4, as a path or a name on the PATH. Default: `helm`. */
      binary?: string;
    };
  };
}
