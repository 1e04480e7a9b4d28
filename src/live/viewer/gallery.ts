import { animationFrames, EMPTY, fromEvent, map, merge, switchMap } from 'rxjs';
import type { Update } from '../protocol/protocol.js';
import { messageOf } from '../../base/errors.js';
import { h, say } from './dom.js';
import { header } from './header.js';
import { fetchPreview } from './site.js';
import { Painter } from './canvas/painter.js';
import { themeChange$ } from './theme.js';

const FRAME_MS = 75;

/** A card for each model, with its first few seconds, which play under the pointer. */
export function galleryPage(models: readonly string[]): HTMLElement[] {
  const cards = models.map(card);
  // One at a time, so that a click on a card need not wait for the others.
  void cards.reduce((before, { load }) => before.then(load), Promise.resolve());
  return [
    header(
      false,
      h('h1', {}, 'Gallery'),
      h('p.about', {}, 'Choose a model to watch, question and play.'),
    ),
    h(
      'main.gallery',
      {},
      cards.map(({ element }) => element),
    ),
  ];
}

function card(model: string): { element: HTMLElement; load(): Promise<void> } {
  const canvas = h('canvas', { ariaHidden: 'true' });
  const about = h('p.faint');
  const href = `?${new URLSearchParams({ model })}`;
  const element = h('a.card', { href }, canvas, h('h2', {}, model), about);
  const painter = new Painter(canvas, 12);
  const draw = (): void => painter.draw(canvas.clientWidth, canvas.clientHeight);

  const show = (clip: Update[]): void => {
    say(about, clip[0].scene?.about ?? '');
    clip.forEach((update) => painter.take(update));
    new ResizeObserver(draw).observe(canvas);
    themeChange$.subscribe(draw);
    const on = (value: boolean, ...types: string[]) =>
      merge(...types.map((type) => fromEvent(element, type))).pipe(map(() => value));
    merge(on(true, 'pointerenter', 'focus'), on(false, 'pointerleave', 'blur'))
      .pipe(switchMap((playing) => (playing ? animationFrames() : EMPTY)))
      .subscribe(({ elapsed }) => {
        painter.take(clip[1 + (Math.floor(elapsed / FRAME_MS) % (clip.length - 1))] ?? clip[0]);
        draw();
      });
  };
  const load = async (): Promise<void> => {
    try {
      show(await fetchPreview(model));
    } catch (error) {
      say(about, messageOf(error));
    }
    element.ariaBusy = 'false';
  };
  return { element: Object.assign(element, { ariaBusy: 'true' }), load };
}
