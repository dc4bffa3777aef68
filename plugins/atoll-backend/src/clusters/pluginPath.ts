/** Where Backstage serves the plugin, for what does not pass through its router or discovery. */
export const PLUGIN_PATH = '/api/atoll';
