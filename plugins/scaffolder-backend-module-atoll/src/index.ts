export {
  atollScaffolderFeatures as default,
  catalogModuleAtollTemplates,
  scaffolderModuleAtoll,
} from './module';
