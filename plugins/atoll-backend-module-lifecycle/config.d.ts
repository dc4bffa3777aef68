export interface Config {
  atoll?: {
    lifecycle?: {
      /** Hosted control planes, through Kamaji. They are a preview. Default: off. */
      hostedControlPlanes?: { enabled?: boolean };
    };
  };
}
