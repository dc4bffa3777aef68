import { HostDiscovery } from '@backstage/backend-defaults/discovery';
import { coreServices, createServiceFactory } from '@backstage/backend-plugin-api';

const TIMEOUT_MS = 4_000;

/** Backstage's own calls a portal ready once it has started. This one also asks Atoll. */
export const healthServiceFactory = createServiceFactory({
  service: coreServices.rootHealth,
  deps: { config: coreServices.rootConfig, lifecycle: coreServices.rootLifecycle },
  async factory({ config, lifecycle }) {
    const url = `${await HostDiscovery.fromConfig(config).getBaseUrl('atoll')}/v1alpha1/health`;
    const refusal = (message: string) => ({ status: 503, payload: { status: 'error', message } });
    let absence: string | undefined = 'The portal has not started yet';
    lifecycle.addStartupHook(() => void (absence = undefined));
    lifecycle.addBeforeShutdownHook(() => void (absence = 'The portal is shutting down'));
    return {
      getLiveness: async () => ({ status: 200, payload: { status: 'ok' } }),
      async getReadiness() {
        if (absence) return refusal(absence);
        return fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) }).then(
          async answer => ({
            status: answer.status,
            payload: (await answer.json()) as Record<string, string>,
          }),
          () => refusal('Atoll does not answer'),
        );
      },
    };
  },
});
