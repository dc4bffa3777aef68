export interface Config {
  atoll?: {
    catalog?: {
      /** The catalog namespace of the entities that Atoll makes. Default: `default`. */
      namespace?: string;
    };
  };
}
