export interface Config {
  auth?: {
    providers?: {
      /** A sign-in with no passwords, for the lab. */
      demo?: {
        /** @deepVisibility frontend */
        users: string[];
      };
    };
  };
}
