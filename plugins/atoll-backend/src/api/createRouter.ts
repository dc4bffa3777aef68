import { setTimeout as delay } from 'node:timers/promises';
import { API_PREFIX, atollPermission, KindSummary } from '@atoll/backstage-plugin-atoll-common';
import { NotAllowedError } from '@backstage/errors';
import { ErrorRequestHandler, RequestHandler, Router } from 'express';
import promiseRouter from 'express-promise-router';
import { KubeGateway } from '../clusters/kubectl/KubeGateway';
import { Audit } from '../history/auditTo';
import { hubHistory } from '../history/hubHistory';
import { recordRefusals } from '../history/recordRefusals';
import { HubMetrics } from '../metrics/HubMetrics';
import { applyAll } from '../resources/applyAll';
import { ResourceParts } from '../resources/requestContext';
import { FeedParts, feedRoutes } from './feedRoutes';
import { readJsonBody } from './readJsonBody';
import { requireSignIn, SignInParts } from './requireSignIn';
import { queryOf, resourceRoutes } from './resourceRoutes';
import { schemaRoutes } from './schemaRoutes';

const HEALTH_TIMEOUT_MS = 3_000;

interface RouterParts extends ResourceParts, FeedParts, SignInParts {
  audit: Audit;
  gateway: KubeGateway;
  metrics: HubMetrics;
}

export function createRouter(parts: RouterParts, clusterRoutes: Router): Router {
  const { registry, access, gateway } = parts;
  const api = promiseRouter();
  const record = recordRefusals(parts);

  // Its bodies and its errors are Kubernetes' own.
  const passOn: RequestHandler = (request, response, next) =>
    void gateway.serve(request.url, { request, response }).catch(next);
  const asStatus: ErrorRequestHandler = (error, _request, response, next) =>
    response.headersSent ? next(error) : gateway.refuse(error, response);
  api.all(/^\/clusters\/[^/]+\/kube(\/|$)/, passOn, record, asStatus);

  api.use(requireSignIn(parts), readJsonBody);

  api.get('/health', async (_request, response) => {
    const late = delay(HEALTH_TIMEOUT_MS, true, { ref: false });
    const isWell = await Promise.race([parts.store.catchUp(), late]).then(
      isLate => !isLate,
      () => false,
    );
    // Anyone may ask, so it does not say where the database is.
    if (isWell) response.json({ status: 'ok' });
    else
      response.status(503).json({ status: 'error', message: "Atoll's database is not available" });
  });

  api.get('/me', async (request, response) => {
    response.json((await access.resolve(request)).caller);
  });
  api.get('/me/denied', async (request, response) => {
    const resolved = await access.resolve(request);
    const answers = registry
      .all()
      .flatMap(({ kind }) =>
        ['read', 'create'].map(async verb =>
          (await resolved.policy(kind, verb))() ? [atollPermission(kind, verb).name] : [],
        ),
      );
    response.json({ items: (await Promise.all(answers)).flat() });
  });
  api.use(schemaRoutes(registry));
  api.get('/kinds', async (request, response) => {
    await access.authenticate(request);
    const items = registry
      .all()
      .map(({ kind: { kind, plural, scope, destructive } }): KindSummary => {
        return { kind, plural, scope, destructive };
      });
    response.json({ items });
  });
  api.use(clusterRoutes);
  api.post('/apply', async (request, response) => {
    const caller = await access.resolve(request);
    response.json(await applyAll(parts, caller, request.body, queryOf(request)));
  });
  api.use('/resources', resourceRoutes(parts));
  api.use(feedRoutes(parts));
  api.get('/history', async (request, response) => {
    response.json(await hubHistory(parts, await access.resolve(request), request.query));
  });
  api.get('/metrics', async (request, response) => {
    if (!(await access.resolve(request)).caller.platformRole) {
      throw new NotAllowedError('Only platform admins and auditors may read the metrics');
    }
    response.type('text/plain').send(await parts.metrics.text());
  });
  const explainOutage: ErrorRequestHandler = (error, _request, _response, next) =>
    next(parts.store.watch.explain(error));
  api.use(record, explainOutage);

  return promiseRouter().use(API_PREFIX, api);
}
