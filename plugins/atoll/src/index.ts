export { atollApiRef } from './api/atollApiRef';
export { atollPlugin as default } from './plugin';
