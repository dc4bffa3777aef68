export { activeGateway } from './activeGateway';
export { backs } from './backs';
export { cablesOf } from './cablesOf';
export {
  CALL_PARTS,
  callPartOf,
  callReportName,
  type CallRules,
  callRulesName,
  CALLS_LABEL,
  NAMESPACE_PROJECT_LABEL,
  parseCallRules,
  parseProjects,
  PROJECTS_CONFIG_MAP,
  toCallRulesConfigMaps,
  toProjectsConfigMap,
} from './callRules';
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
export {
  IPSEC_RANGE,
  isPodAddress,
  PROBE_RANGE,
  routedAddress,
  routedCidr,
  routedCidrs,
} from './routed';
export { exportableAnnotations, exportableLabels } from './exportedMetadata';
export type { RecordPort } from './fields';
export { isSystemNamespace } from './isSystemNamespace';
export {
  admitsProject,
  type ExportRules,
  type ExportVerdict,
  grantsFor,
  judgeExport,
  membersWithoutProjects,
  nextExpiryMs,
} from './judgeExport';
export { type ExportConflict, type MergedService, mergeExports } from './mergeExports';
export {
  BROKER_NAMESPACE_PREFIX,
  GATEWAY_LABEL,
  MESH_NAMESPACE,
  OVERLAY_PORT,
  PREFER_ANNOTATION,
  PROBE_PORT,
  PUBLIC_ADDRESS_ANNOTATION,
} from './names';
export { isSamePort } from './mergePorts';
export {
  BROKER_API_VERSION,
  POLICY_NAME,
  type CableName,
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
  parseServiceKey,
  MAX_MACHINES,
  MAX_PREFERRED,
  MAX_REPORTED_CALLS,
  type CallReportSpec,
} from './records';
export { preferredClusters } from './preferredClusters';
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
