import 'uplot/dist/uPlot.min.css';
import './styles/base.css';
import './styles/layout.css';
import './styles/panels.css';
import './styles/workbench.css';
import { messageOf } from '../../base/errors.js';
import { connectPage } from './connection.js';
import { fill, h } from './dom.js';
import { galleryPage } from './gallery.js';
import { header } from './header.js';
import { modelsOfSite } from './site.js';
import { watchPage } from './watch.js';

const model = new URLSearchParams(location.search).get('model') ?? '';
try {
  const models = await modelsOfSite(model);
  const gallery = models.length > 0;
  fill(
    document.body,
    gallery && !model ? galleryPage(models) : watchPage(connectPage(model, gallery), gallery),
  );
} catch (error) {
  const message = h('div.message.error', { role: 'alert' }, messageOf(error));
  fill(document.body, header(true, h('p.about')), h('main.gallery', {}, message));
}
