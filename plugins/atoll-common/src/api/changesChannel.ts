/** Of Backstage's signals. A signal there says only that the change feed has something new. */
export const CHANGES_CHANNEL = 'atoll:changes';
