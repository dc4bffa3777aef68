import { ResourceKind } from '../resources/Resource';
import { accessRequestKind } from './AccessRequest';
import { budgetRequestKind } from './BudgetRequest';
import { clusterKind } from './Cluster';
import { clusterClassKind } from './ClusterClass';
import { clusterInventoryKind } from './ClusterInventory';
import { clusterSetKind } from './ClusterSet';
import { clusterUpgradeKind } from './ClusterUpgrade';
import { exportedServiceKind } from './ExportedService';
import { exportGrantKind } from './ExportGrant';
import { exportRequestKind } from './ExportRequest';
import { extensionKind } from './Extension';
import { extensionInstallKind } from './ExtensionInstall';
import { extensionRolloutKind } from './ExtensionRollout';
import { formerClusterKind } from './FormerCluster';
import { memberRemovalKind } from './MemberRemoval';
import { projectKind } from './Project';
import { projectNamespaceKind } from './ProjectNamespace';
import { recoveryKind } from './Recovery';

/** Atoll's own kinds, each after those that it names. A hub has those of its modules. */
export const atollKinds: readonly ResourceKind[] = [
  recoveryKind,
  clusterClassKind,
  extensionKind,
  clusterKind,
  formerClusterKind,
  clusterSetKind,
  projectKind,
  budgetRequestKind,
  projectNamespaceKind,
  memberRemovalKind,
  exportRequestKind,
  exportGrantKind,
  exportedServiceKind,
  accessRequestKind,
  extensionRolloutKind,
  extensionInstallKind,
  clusterUpgradeKind,
  clusterInventoryKind,
];
