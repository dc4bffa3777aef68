export { activeGateway } from './activeGateway';
export { backs } from './backs';
export {
  addressAt,
  cidrContains,
  cidrsOverlap,
  freeCidr,
  isInRanges,
  normalizeCidr,
  offsetIn,
  outermostCidrs,
  sizeOf,
  subtractCidrs,
} from './cidrs';
export { type LocalState, LOCAL_STATE, parseLocalState, toLocalStateConfigMap } from './localState';
export { isPodAddress, PROBE_RANGE, routedAddress, routedCidr, routedCidrs } from './routed';
export { exportableAnnotations, exportableLabels } from './exportedMetadata';
export type { RecordPort } from './fields';
export { isSystemNamespace } from './isSystemNamespace';
export {
  type ExportRules,
  type ExportVerdict,
  grantsFor,
  judgeExport,
  nextExpiryMs,
} from './judgeExport';
export { type ExportConflict, type MergedService, mergeExports } from './mergeExports';
export {
  BROKER_NAMESPACE_PREFIX,
  GATEWAY_LABEL,
  MESH_NAMESPACE,
  OVERLAY_PORT,
  PROBE_PORT,
  PUBLIC_ADDRESS_ANNOTATION,
} from './names';
export { isSamePort } from './mergePorts';
export {
  BROKER_API_VERSION,
  POLICY_NAME,
  type RawRecord,
  type RecordType,
  type PolicySpec,
  type MemberSpec,
  type GrantSpec,
  type GatewaySpec,
  type ServiceSpec,
  type EndpointsSpec,
  type ReportSpec,
  type Connection,
  type TunnelReportSpec,
  type TunnelStates,
  type NodeChecks,
  tunnelReportName,
  brokerTypes,
  parseRecord,
  parseRecords,
  reportName,
  toRecord,
  serviceKey,
  serviceKeyOfRecord,
  MAX_MACHINES,
} from './records';
export { selectsWithin } from './selectsWithin';
export {
  type NamedGrant,
  parseGrants,
  parseRevocation,
  type Revocation,
  REVOCATION_LABEL,
  toRevocationConfigMap,
  withRevocations,
} from './revocations';
