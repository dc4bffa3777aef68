export { atollApiRef } from './api/atollApiRef';
export { isAtollEntity, usesAtollServices } from './entity/entityFilters';
export {
  atollFieldExtensions,
  AtollPage,
  atollPlugin,
  EntityAtollCard,
  EntityAtollContent,
  EntityAtollServicesCard,
  EntityAtollServicesContent,
} from './legacy/plugin';
