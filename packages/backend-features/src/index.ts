export { atollFeatures as default } from './atollFeatures';
