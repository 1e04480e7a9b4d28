export { serveGallery, type Exhibit } from './gallery.js';
export { serve } from './serve.js';
export type { Server, ServerOptions } from './site.js';
