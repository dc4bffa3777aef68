/** The tabs of Atoll's page, for both frontend systems. */
export const PAGES = [
  {
    path: 'overview',
    title: 'Overview',
    load: () => import('./overview/OverviewPage').then(m => m.OverviewPage),
  },
  {
    path: 'clusters',
    title: 'Clusters',
    load: () => import('./clusters/ClustersPage').then(m => m.ClustersPage),
  },
  {
    path: 'projects',
    title: 'Projects',
    load: () => import('./projects/ProjectsPage').then(m => m.ProjectsPage),
  },
  {
    path: 'services',
    title: 'Services',
    load: () => import('./services/ServicesPage').then(m => m.ServicesPage),
  },
  {
    path: 'requests',
    title: 'Requests',
    load: () => import('./requests/RequestsPage').then(m => m.RequestsPage),
  },
  {
    path: 'network',
    title: 'Network',
    load: () => import('./network/NetworkPage').then(m => m.NetworkPage),
  },
  {
    path: 'extensions',
    title: 'Extensions',
    load: () => import('./extensions/ExtensionsPage').then(m => m.ExtensionsPage),
  },
];
