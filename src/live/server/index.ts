export type { Exhibit } from '../hub/live-hub.js';
export { serveGallery } from './gallery.js';
export { serve } from './serve.js';
export type { Server, ServerOptions } from './site.js';
