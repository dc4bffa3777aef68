export { RESOURCE_TYPE, STANDARD_VERBS, atollPermission } from './access/atollPermission';
export {
  roleIn,
  roleInNamespace,
  administers,
  usesCluster,
  isApprover,
  isAuthorOf,
} from './access/roles';
export { AtollApiError } from './api/AtollApiError';
export { type AtollClientOptions, type FeedOptions, AtollClient } from './api/AtollClient';
export { applySchema, type Source } from './api/applySchema';
export {
  API_PREFIX,
  type ApplyResult,
  type Caller,
  type ResourcePage,
  type WriteOptions,
  type WriteResult,
  type DeleteOptions,
  type HistoryEntry,
  type Feed,
  type Change,
  type PublicFacts,
  type DirectoryEntry,
  type Deletion,
} from './api/types';
export {
  type CheckName,
  type ClusterFacts,
  importClusterSchema,
  type ImportClusterRequest,
  type ImportResult,
  type PreflightCheck,
  registerClusterSchema,
  type RegisterClusterRequest,
  type RegisterResult,
  type WorkerJoin,
} from './api/onboarding';
export {
  feedQuerySchema,
  historyQuerySchema,
  type ListQuery,
  listQuerySchema,
  resourceQuerySchema,
} from './api/queries';
export { CHANGES_CHANNEL } from './api/changesChannel';
export { waitUntilSettled } from './api/waitUntilSettled';
export {
  KIND_ANNOTATION,
  NAME_ANNOTATION,
  PROJECT_ANNOTATION,
  CALLERS_ANNOTATION,
  CLUSTERS_ANNOTATION,
  CONSUMES_ANNOTATION,
  PROVIDES_ANNOTATION,
  DNS_NAME_ANNOTATION,
  PORTS_ANNOTATION,
  PROJECT_LABEL,
} from './catalog/annotations';
export { declaredServices } from './catalog/declaredServices';
export { CHANGING, isBeingDestroyed, isGivenUp, outageOf } from './clusters/clusterState';
export { imageReference, type Images, imageValues, inRegistry } from './clusters/images';
export {
  compareMinors,
  compareVersions,
  isWithin,
  parseVersion,
  type VersionRange,
} from './clusters/kubernetesVersion';
export type { NodeSummary } from './clusters/NodeSummary';
export type { TunnelFigures } from './clusters/TunnelFigures';
export {
  type AdoptableCluster,
  infrastructureSchema,
  type ProviderPlacement,
  type Provision,
  type Step,
  type WorkerPool,
} from './clusters/provision';
export { atollKinds } from './kinds/atollKinds';
export { clusterKind, type Cluster, clusterRole, networkOf } from './kinds/Cluster';
export { clusterClassKind, type ClusterClass } from './kinds/ClusterClass';
export { clusterSetKind, type ClusterSet, admitsByProject, setOfCluster } from './kinds/ClusterSet';
export {
  exportedServiceKind,
  type ExportedService,
  dnsNameOf,
  exportedServiceName,
} from './kinds/ExportedService';
export {
  servicePortSchema,
  exportSourceSchema,
  type ServicePort,
  type ExportSource,
  exportGrantKind,
  type ExportGrant,
} from './kinds/ExportGrant';
export {
  exportRequestKind,
  type ExportRequest,
  exportDecisionSchema,
  type ExportDecision,
  AWAITING_APPROVAL,
  type DecisionRecord,
  isDraft,
} from './kinds/ExportRequest';
export {
  type AccessApproval,
  type AccessDecision,
  accessDecisionSchema,
  type AccessParty,
  type AccessRequest,
  accessRequestKind,
  defaultAccessName,
  serviceName,
} from './kinds/AccessRequest';
export {
  describeCaller,
  describeProjects,
  type GrantUse,
  type ProjectAccess,
  type ServiceCaller,
  type ServiceUse,
  UNUSED_DAYS,
} from './api/serviceAccess';
export { type Extension, extensionCategory, extensionKind } from './kinds/Extension';
export {
  chartVersion,
  extensionInstallKind,
  type ExtensionInstall,
  type InstallValues,
  type ReleaseSpec,
} from './kinds/ExtensionInstall';
export { type ClusterInventory, clusterInventoryKind } from './kinds/ClusterInventory';
export { type ClusterUpgrade, clusterUpgradeKind } from './kinds/ClusterUpgrade';
export { type ExtensionRollout, extensionRolloutKind } from './kinds/ExtensionRollout';
export { selects } from './resources/selector';
export { type RolloutCluster, type RolloutStrategy } from './resources/rollout';
export {
  type Member,
  PROJECT_ROLES,
  type ProjectRole,
  projectKind,
  type Project,
  adminsOf,
  membersOf,
  spelledMembersOf,
} from './kinds/Project';
export {
  projectNamespaceKind,
  type ProjectNamespace,
  type MemberKubeconfig,
  type NamespaceContents,
  type ImportCandidate,
  type ImportCandidates,
} from './kinds/ProjectNamespace';
export { type Recovery, recoveryKind, THE_RECOVERY } from './kinds/Recovery';
export { cellsOf, historyCells } from './listing/cellsOf';
export {
  type Cells,
  Listing,
  MAX_PAGE_SIZE,
  type Page,
  pageOf,
  type PageQuery,
  pageQuerySchema,
} from './listing/pageOf';
export { percentOf } from './quota/budgetUse';
export { formatQuantity, parseQuantity } from './quota/quantity';
export { type Quota, countsBytes, quotaSchema } from './quota/quotaSchema';
export { changedFields, type FieldChange } from './resources/changedFields';
export { didYouMean } from './resources/didYouMean';
export { asText, dnsLabel, dottedName, userOrGroupRef } from './resources/fields';
export { type FieldProblem, InvalidResourceError, refuse } from './resources/InvalidResourceError';
export { parseInput } from './resources/parseInput';
export { type FormerCluster, formerClusterKind } from './kinds/FormerCluster';
export { type MemberRemoval, memberRemovalKind } from './kinds/MemberRemoval';
export { type Unconfirmed, UnconfirmedError } from './resources/UnconfirmedError';
export { parseYamlDocuments } from './resources/parseYamlDocuments';
export { parseResource } from './resources/parseResource';
export {
  API_VERSION,
  type Condition,
  type BaseStatus,
  type ResourceName,
  type ResourceMetadata,
  type Resource,
  type ResourceInput,
  type KindSummary,
  type ResourceKind,
  type ResourceOf,
  defineKind,
  projectOf,
  describeResource,
  readyCondition,
  isReady,
} from './resources/Resource';
export { editorSchemaOf } from './schemas/jsonSchemas';
export { openApiOf } from './schemas/openApiOf';
export { describeExposedPorts } from './kinds/describeExposedPorts';
export {
  budgetFormPath,
  type BudgetLine,
  type BudgetRequest,
  budgetRequestFor,
  budgetRequestKind,
  type BudgetReview,
  newBudgetRequestName,
} from './kinds/BudgetRequest';
export type { PolicyObject } from './kinds/policyObjects';
export { withNamespaceDefault } from './quota/withNamespaceDefault';
export { describeProblem, nameInWords } from './resources/describeProblem';
export { whyNotAskedAgain } from './access/whyNotAskedAgain';
