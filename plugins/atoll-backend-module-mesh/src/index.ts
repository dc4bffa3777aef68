export { atollModuleMesh as default } from './module';
