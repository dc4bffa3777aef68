/** Where a member's agents run. */
export const MESH_NAMESPACE = 'atoll-mesh';
/** The set's name follows it. */
export const BROKER_NAMESPACE_PREFIX = 'atoll-broker-';

/** People put these two on nodes. */
export const GATEWAY_LABEL = 'atoll.dev/gateway';
export const PUBLIC_ADDRESS_ANNOTATION = 'atoll.dev/public-address';

/** On a ServiceExport: the exporting clusters in the order in which they get calls, with commas between. */
export const PREFER_ANNOTATION = 'atoll.dev/prefer';

/** These UDP ports must be open between the nodes of a cluster. */
export const OVERLAY_PORT = 4800;
export const PROBE_PORT = 4803;
