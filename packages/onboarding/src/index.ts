export { certificateExpiry, credentialExpiry } from './credentialExpiry';
export { type Diagnosis, diagnoseConnection } from './diagnoseConnection';
export {
  createHubAccount,
  deleteHubAccount,
  HUB_ACCOUNT_OBJECTS,
  type IssuedToken,
  issueHubToken,
} from './hubAccount';
export { inspectCluster, readVersion } from './inspectCluster';
