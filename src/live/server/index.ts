export type { ModelWithView } from '../hub/live-hub.js';
export { serveGallery } from './gallery.js';
export { serve } from './serve.js';
export type { Server, ServerOptions } from './http-server.js';
