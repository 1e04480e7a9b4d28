import type { Live } from '../../client.js';
import { fill, h } from '../dom.js';

const KEYS = [
  ['Space', 'play or pause'],
  [', .', 'step back or on'],
  ['R', 'restart with a new seed'],
  ['[ ]', 'choose an agent'],
  ['Enter', 'choose the one in the middle'],
  ['Esc', 'choose none'],
  ['+ − 0', 'zoom, or fit'],
  ['← →', 'pan'],
  ['T', 'trails'],
];

const folding = (id: string, title: string, open: boolean, body: HTMLElement): HTMLElement =>
  h(
    'section.panel',
    { id, ariaLabel: title },
    h('details', { open }, h('summary', {}, h('h2', {}, title)), body),
  );

/** What the view says is going on, and what to try. */
export function about(live: Live): HTMLElement {
  const body = h('div');
  const element = Object.assign(folding('about', 'About', true, body), { hidden: true });
  live.scene$.subscribe(({ about: text, tips = [] }) => {
    element.hidden = !text && tips.length === 0;
    const items = tips.map((tip) => h('li', {}, tip));
    fill(
      body,
      text && h('p', {}, text),
      tips.length > 0 && [h('h3.minor', {}, 'Try this'), h('ul', {}, items)],
    );
  });
  return element;
}

export function keyHelp(): HTMLElement {
  const caps = (keys: string): HTMLElement[] => keys.split(' ').map((key) => h('kbd', {}, key));
  const rows = KEYS.map(([keys, does]) => [h('dt', {}, caps(keys)), h('dd', {}, does)]);
  return folding('keys', 'Keys', false, h('dl', {}, rows));
}
