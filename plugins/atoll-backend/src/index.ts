export { atollPlugin as default } from './plugin';
