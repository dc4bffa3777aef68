export interface Config {
  atoll?: {
    lifecycle?: {
      /** Hosted control planes, through Kamaji. They are a preview. Default: off. */
      hostedControlPlanes?: { enabled?: boolean };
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
  };
}
