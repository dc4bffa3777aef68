import { editorSchemaOf, openApiOf } from '@atoll/backstage-plugin-atoll-common';
import { Router } from 'express';
import createRouter from 'express-promise-router';
import { once } from 'lodash';
import { KindRegistry } from '../kinds/KindRegistry';

/** An editor fetches these with no sign-in. They contain nothing of this hub's data. */
export const SCHEMA_PATHS = { editor: '/schema.json', openApi: '/openapi.json' };

export function schemaRoutes(registry: KindRegistry): Router {
  const kinds = () =>
    registry.all().map(({ kind, actions = {}, views = {}, readAll }) => ({
      kind,
      actions: Object.keys(actions),
      views: Object.keys(views),
      isReadOnly: Boolean(readAll),
    }));
  const editor = once(() =>
    editorSchemaOf(kinds().flatMap(each => (each.isReadOnly ? [] : each.kind))),
  );
  const openApi = once(() => openApiOf(kinds()));
  return createRouter()
    .get(SCHEMA_PATHS.editor, (_, response) => void response.json(editor()))
    .get(SCHEMA_PATHS.openApi, (_, response) => void response.json(openApi()));
}
