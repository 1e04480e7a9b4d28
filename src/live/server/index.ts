export type { ModelWithView } from '../hub/options.js';
export { serveGallery } from './gallery.js';
export { serve } from './serve.js';
export type { Server, ServerOptions } from './http-server.js';
