export { atollModuleLifecycle as default } from './module';
