export { certificateExpiry, credentialExpiry } from './credentialExpiry';
export {
  CNI_ANNOTATION,
  type Dataplane,
  detectDataplane,
  KUBE_PROXY,
  untestedPart,
} from './detectDataplane';
export { detectNetwork } from './detectNetwork';
export { type Diagnosis, diagnoseConnection } from './diagnoseConnection';
export {
  createHubAccount,
  deleteHubAccount,
  HUB_ACCOUNT_OBJECTS,
  HUB_ACCOUNT_PATH,
  type IssuedToken,
  issueHubToken,
} from './hubAccount';
export { inspectCluster, readVersion } from './inspectCluster';
