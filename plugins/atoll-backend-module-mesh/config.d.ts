export interface Config {
  atoll?: {
    mesh?: {
      /** The image built from `packages/agent/Dockerfile`, with its tag or digest. */
      agentImage: string;
      /**
       * The address at which members' pods reach the global cluster's API server.
       * Default: the address that the hub dials.
       */
      brokerUrl?: string;
    };
  };
}
