export { activeGateway } from './activeGateway';
export { normalizeCidr, cidrContains, cidrsOverlap } from './cidrs';
export { type ExportRules, type ExportVerdict, judgeExport, nextExpiryMs } from './judgeExport';
export { type MergedService, isSamePort, mergeExports } from './mergeExports';
export {
  BROKER_API_VERSION,
  type RawRecord,
  type RecordType,
  type RecordPort,
  type PolicySpec,
  type MemberSpec,
  type GrantSpec,
  type GatewaySpec,
  type ServiceSpec,
  type EndpointsSpec,
  brokerTypes,
  parseRecords,
  toRecord,
  serviceKey,
  serviceKeyOfRecord,
} from './records';
