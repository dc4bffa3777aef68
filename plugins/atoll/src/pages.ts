import {
  Caller,
  clusterKind,
  clusterSetKind,
  KindSummary,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { ComponentType } from 'react';

interface Page {
  path: string;
  title: string;
  shownTo: (caller: Caller) => boolean;
  /** It is also shown to whoever may see one of these. */
  orWith?: KindSummary;
  load(): Promise<ComponentType>;
}

const everyone = () => true;
const platform = (caller: Caller) => Boolean(caller.platformRole);
const teams = (caller: Caller) => platform(caller) || caller.projects.length > 0;

export const PAGES: Page[] = [
  {
    path: 'overview',
    title: 'Overview',
    shownTo: everyone,
    load: () => import('./overview/OverviewPage').then(m => m.OverviewPage),
  },
  {
    path: 'clusters',
    title: 'Clusters',
    shownTo: teams,
    orWith: clusterKind,
    load: () => import('./clusters/ClustersPage').then(m => m.ClustersPage),
  },
  {
    path: 'projects',
    title: 'Projects',
    shownTo: teams,
    orWith: projectNamespaceKind,
    load: () => import('./projects/ProjectsPage').then(m => m.ProjectsPage),
  },
  {
    path: 'services',
    title: 'Services',
    shownTo: teams,
    load: () => import('./services/ServicesPage').then(m => m.ServicesPage),
  },
  {
    path: 'requests',
    title: 'Requests',
    shownTo: everyone,
    load: () => import('./requests/RequestsPage').then(m => m.RequestsPage),
  },
  {
    path: 'network',
    title: 'Network',
    shownTo: platform,
    orWith: clusterSetKind,
    load: () => import('./network/NetworkPage').then(m => m.NetworkPage),
  },
  {
    path: 'extensions',
    title: 'Extensions',
    shownTo: platform,
    load: () => import('./extensions/ExtensionsPage').then(m => m.ExtensionsPage),
  },
  {
    path: 'history',
    title: 'History',
    shownTo: platform,
    load: () => import('./history/HistoryOfAll').then(m => m.HistoryOfAll),
  },
];
