import '@backstage/ui/css/styles.css';
import atollPlugin from '@atoll/backstage-plugin-atoll';
import { createApp } from '@backstage/frontend-defaults';
import authPlugin from '@backstage/plugin-auth';
import catalogGraphPlugin from '@backstage/plugin-catalog-graph/alpha';
import catalogPlugin from '@backstage/plugin-catalog/alpha';
import kubernetesPlugin from '@backstage/plugin-kubernetes/alpha';
import notificationsPlugin from '@backstage/plugin-notifications/alpha';
import orgPlugin from '@backstage/plugin-org/alpha';
import scaffolderPlugin from '@backstage/plugin-scaffolder/alpha';
import searchPlugin from '@backstage/plugin-search/alpha';
import signalsPlugin from '@backstage/plugin-signals/alpha';
import userSettingsPlugin from '@backstage/plugin-user-settings/alpha';
import { createRoot } from 'react-dom/client';
import { signInModule } from './signIn/signInModule';

const app = createApp({
  features: [
    catalogPlugin,
    atollPlugin,
    scaffolderPlugin,
    catalogGraphPlugin,
    kubernetesPlugin,
    notificationsPlugin,
    orgPlugin,
    userSettingsPlugin,
    searchPlugin,
    // It needs `crypto.randomUUID`, which a page on plain HTTP lacks.
    ...(window.isSecureContext ? [signalsPlugin] : []),
    authPlugin,
    signInModule,
  ],
});

const root = document.getElementById('root');
if (root) createRoot(root).render(app.createRoot());
