import { ExtensionInstall } from '@atoll/backstage-plugin-atoll-common';

const byCluster = ({ spec }: ExtensionInstall) => [spec.cluster];
const byNamespace = ({ spec }: ExtensionInstall) => [spec.namespace];

/** Selects the installs on a cluster. */
export const onCluster = (name: string) => ({ indexBy: byCluster, keys: [name] });

/** Selects the installs in the namespaces of this name, on any cluster. */
export const inNamespace = (name: string) => ({ indexBy: byNamespace, keys: [name] });
