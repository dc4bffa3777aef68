export { certificateExpiry, credentialExpiry } from './credentialExpiry';
export { type Dataplane, describeNetwork } from './network/describeNetwork';
export { KUBE_PROXY } from './network/NetworkSigns';
export { CALICO_APIS, readNetworkSettings } from './network/readNetworkSettings';
export { type Diagnosis, diagnoseConnection } from './diagnoseConnection';
export {
  createHubAccount,
  deleteHubAccount,
  hasOtherToken,
  HUB_ACCOUNT_OBJECTS,
  HUB_ACCOUNT_PATH,
  type IssuedToken,
  issueHubToken,
} from './hubAccount';
export { inspectCluster, readVersion } from './inspectCluster';
