export { catalogModuleAtoll as default } from './module';
