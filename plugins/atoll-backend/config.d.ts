import { HumanDuration } from '@backstage/types';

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
      /** How often the nesting of the catalog's groups is read. Default: 30 seconds. */
      groupRefresh?: HumanDuration | string;
    };

    /**
     * Where the app has Atoll's page, for the links of notifications and templates. Default: the
     * `path` of `page:atoll` in `app.extensions`, or else `/atoll`.
     */
    mountPath?: string;

    /** The image built from `@atoll/agent`, with a tag or digest. */
    agentImage?: string;

    clusters?: {
      /**
       * The Kubernetes minor versions that may be added, in quotes. Default: `1.30` or later.
       * One that is newer than Atoll is tested with is accepted with a warning, unless `max` excludes it.
       */
      versions?: { min?: string; max?: string };
      /** How often Atoll replaces its token on each cluster. Default: 30 days. */
      tokenRotation?: HumanDuration | string;
      /** How long before a cluster's certificate ends its owner is told. Default: 14 days. */
      expiryWarning?: HumanDuration | string;
      /** For a hub in a pod: it imports that cluster as the global one, under this name. */
      ownClusterName?: string;
    };

    kubectl?: {
      /** Whether members may reach clusters through the hub. Default: true. */
      enabled?: boolean;
      /** The portal's https:// address as people's kubectl reaches it. Default: `backend.baseUrl`. */
      url?: string;
      /** The PEM certificate of that address's authority, if it is a private one. */
      ca?: string;
    };

    registration?: {
      /** The portal's address as registered clusters reach it. Default: `backend.baseUrl`. */
      hubUrl?: string;
      /** The PEM certificate of that address's authority, if it is a private one. */
      hubCa?: string;
      /** This replica's address as other replicas reach it. Default: the one that the tunnel came to. */
      replicaUrl?: string;
    };

    /** With a port, the hub serves Prometheus metrics there, with no sign-in. */
    metrics?: {
      port?: number;
      /** Default: `127.0.0.1`. */
      host?: string;
    };

    history?: {
      /** How long changes and refusals are kept, such as `400d`. Default: for ever. */
      retention?: HumanDuration | string;
    };

    /** Charts for the catalog of extensions. */
    extensions?: Array<{
      name: string;
      description?: string;
      category?: 'networking' | 'observability' | 'storage' | 'other';
      /** Either `url` or `folder`. */
      source: {
        /** A chart repository, or an `oci://` address of the chart itself. */
        url?: string;
        /** The chart's name in the repository. Default: `name`. */
        chart?: string;
        username?: string;
        /** @visibility secret */
        password?: string;
        /** The PEM certificate of a private authority. */
        ca?: string;
        /** For a registry without TLS. */
        plainHttp?: boolean;
        /** A chart, or a folder of charts and their archives. */
        folder?: string;
      };
      /** Required with `url`. Without `kubernetes`, the chart's `kubeVersion` counts. */
      versions?: Array<{ version: string; kubernetes?: string }>;
      /** Default: all. */
      roles?: Array<'global' | 'workload' | 'third-party'>;
      dependsOn?: string[];
      conflictsWith?: string[];
      /** Paths of values that are secret even under `values`, such as `auth.password`. */
      secretValues?: string[];
    }>;

    helm?: {
      /** Helm 4, as a path or a name on the PATH. Default: `helm`. */
      binary?: string;
    };
  };
}
