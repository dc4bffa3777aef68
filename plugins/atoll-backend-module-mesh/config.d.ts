import { HumanDuration } from '@backstage/types';

export interface Config {
  atoll?: {
    governance?: {
      /** How long before an export expires its owners are told. Default: 3 days. */
      expiryWarning?: HumanDuration | string;
    };
    mesh?: {
      /**
       * The address at which members' pods reach the global cluster's API server.
       * Default: the address that the hub dials.
       */
      brokerUrl?: string;
      /** How old members' broker tokens get before they are replaced. Default: 30 days. */
      tokenRotation?: HumanDuration | string;
    };
  };
}
