export interface Config {
  atoll?: {
    lifecycle?: {
      hostedControlPlanes?: {
        /**
         * The form for a new cluster then offers a hosted control plane.
         * @visibility frontend
         */
        enabled?: boolean;
      };
    };
  };
}
