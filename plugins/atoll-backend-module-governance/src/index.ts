export { atollModuleGovernance as default } from './module';
