import {
  dnsLabel,
  historyCells,
  historyQuerySchema,
  listQuerySchema,
  pageOf,
  parseInput,
  ResourceKind,
  ResourceName,
  resourceQuerySchema,
} from '@atoll/backstage-plugin-atoll-common';
import { Request, Router } from 'express';
import createRouter from 'express-promise-router';
import { memoize } from 'lodash';
import { z } from 'zod';
import { AccessResolver } from '../access/AccessResolver';
import { ResourceParts } from '../resources/requestContext';
import { ResourceService } from '../resources/ResourceService';

export const queryOf = (request: Request) => parseInput(resourceQuerySchema, request.query);

const nameSchemaOf = memoize(({ name, scope }: ResourceKind) =>
  z.object({
    name,
    project: scope === 'project' ? dnsLabel() : z.unknown().transform(() => undefined),
  }),
);

/** The same routes for every kind. */
export function resourceRoutes(parts: ResourceParts & { access: AccessResolver }): Router {
  const { registry, access } = parts;
  const registrationOf = (request: Request) => registry.byPlural(String(request.params.plural));

  const serviceFor = async (request: Request) =>
    new ResourceService(parts, registrationOf(request), await access.resolve(request));

  function nameOf(request: Request, query: { project?: unknown } = queryOf(request)): ResourceName {
    const { kind } = registrationOf(request);
    return parseInput(nameSchemaOf(kind), {
      name: request.params.name,
      project: query.project,
    });
  }

  const write = (createOnly: boolean) => async (request: Request) =>
    (await serviceFor(request)).write(request.body, { ...queryOf(request), createOnly });

  const router = createRouter();
  router.get('/:plural', async (request, response) => {
    response.json(
      await (await serviceFor(request)).page(parseInput(listQuerySchema, request.query)),
    );
  });
  router.put('/:plural', async (request, response) => {
    response.json(await write(false)(request));
  });
  router.post('/:plural', async (request, response) => {
    response.json(await write(true)(request));
  });
  router.get('/:plural/:name', async (request, response) => {
    response.json(await (await serviceFor(request)).get(nameOf(request)));
  });
  router.delete('/:plural/:name', async (request, response) => {
    response.json(await (await serviceFor(request)).delete(nameOf(request), queryOf(request)));
  });
  router.get('/:plural/:name/history', async (request, response) => {
    const query = parseInput(historyQuerySchema, request.query);
    const entries = await (await serviceFor(request)).history(nameOf(request, query));
    response.json(pageOf(entries, historyCells, query));
  });
  router.get('/:plural/:name/verbs', async (request, response) => {
    response.json({ items: await (await serviceFor(request)).verbs(nameOf(request)) });
  });
  router.get('/:plural/:name/views/:view', async (request, response) => {
    const service = await serviceFor(request);
    // A view has parameters of its own.
    const { params, query } = request;
    response.json(await service.view(nameOf(request, query), params.view, query));
  });
  router.post('/:plural/:name/actions/:action', async (request, response) => {
    const service = await serviceFor(request);
    response.json(
      await service.act(nameOf(request), request.params.action, request.body, queryOf(request)),
    );
  });
  return router;
}
