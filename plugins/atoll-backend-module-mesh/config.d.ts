export interface Config {
  atoll?: {
    mesh?: {
      /**
       * The address at which members' pods reach the global cluster's API server.
       * Default: the address that the hub dials.
       */
      brokerUrl?: string;
    };
  };
}
