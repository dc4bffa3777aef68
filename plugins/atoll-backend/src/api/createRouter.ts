import { API_PREFIX, atollPermission, KindSummary } from '@atoll/backstage-plugin-atoll-common';
import { NotAllowedError } from '@backstage/errors';
import { Router } from 'express';
import promiseRouter from 'express-promise-router';
import { hubHistory } from '../history/hubHistory';
import { recordRefusals } from '../history/recordRefusals';
import { applyAll } from '../resources/applyAll';
import { ApiParts } from './ApiParts';
import { clusterRoutes } from './clusterRoutes';
import { feedRoutes } from './feedRoutes';
import { readJsonBody } from './readJsonBody';
import { queryOf, resourceRoutes } from './resourceRoutes';
import { schemaRoutes } from './schemaRoutes';

export function createRouter(parts: ApiParts): Router {
  const { registry, access } = parts;
  const api = promiseRouter();
  api.use(readJsonBody);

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
  api.use(schemaRoutes(parts));
  api.get('/kinds', async (request, response) => {
    await access.authenticate(request);
    const items = registry
      .all()
      .map(({ kind: { kind, plural, scope, destructive } }): KindSummary => {
        return { kind, plural, scope, destructive };
      });
    response.json({ items });
  });
  api.use(clusterRoutes(parts));
  api.post('/apply', async (request, response) => {
    const caller = await access.resolve(request);
    response.json({ items: await applyAll(parts, caller, request.body, queryOf(request)) });
  });
  api.use('/resources', resourceRoutes(parts));
  api.use(feedRoutes(parts));
  api.get('/history', async (request, response) => {
    response.json({ items: await hubHistory(parts, await access.resolve(request)) });
  });
  api.get('/metrics', async (request, response) => {
    if (!(await access.resolve(request)).caller.platformRole) {
      throw new NotAllowedError('Only platform admins and auditors may read the metrics');
    }
    response.type('text/plain').send(await parts.metrics.text());
  });
  api.use(recordRefusals(parts));

  return promiseRouter().use(API_PREFIX, api);
}
