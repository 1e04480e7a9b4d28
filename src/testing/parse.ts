/** Reading marble diagrams: RxJS's syntax with one frame a tick, and `[ab]` for a group that lasts one frame. */
import type { ObservableNotification } from 'rxjs';
import { fail, show } from '../base/errors.js';

export interface Marble {
  frame: number;
  notification: ObservableNotification<unknown>;
}

/** The value that each letter stands for. Without one, a letter stands for itself. */
export type Legend<T> = Readonly<Record<string, T>>;

export interface Diagram {
  readonly marbles: Marble[];
  /** How many frames it covers, its trailing dashes included. */
  readonly frames: number;
}

const TOKEN =
  /(?<=^| )(\d+(?:\.\d+)?)(ms|s|m)(?= |(?<= \S+)$)|\(([^()[\]]*)\)|\[([^()[\]]*)\]|\S/gu;
const SECONDS: Record<string, number> = { ms: 0.001, s: 1, m: 60 };

/** `step` is the seconds in a frame. */
export function parse(diagram: string, legend: Legend<unknown> | undefined, step: number): Diagram {
  if (typeof diagram !== 'string') fail(`A marble diagram is text, not ${show(diagram)}.`);
  const marbles: Marble[] = [];
  let frame = 0;
  for (const [token, amount, unit, round, square] of diagram.matchAll(TOKEN)) {
    if (unit) {
      frame += framesIn(token, Number(amount) * SECONDS[unit], step);
      continue;
    }
    const signs = [...(round ?? square ?? token).replaceAll(' ', '')];
    for (const sign of signs.filter((it) => it !== '-'))
      marbles.push({ frame, notification: notificationOf(sign, legend, diagram) });
    frame += round === undefined ? 1 : signs.length + 2;
  }
  return { marbles, frames: frame };
}

function framesIn(token: string, seconds: number, step: number): number {
  const frames = seconds / step;
  if (Math.abs(frames - Math.round(frames)) > 1e-6)
    fail(`"${token}" is not a whole number of frames, since a frame is a tick of ${step} s.`);
  return Math.round(frames);
}

function notificationOf(
  sign: string,
  legend: Legend<unknown> = {},
  diagram: string,
): Marble['notification'] {
  if (sign === '|') return { kind: 'C' };
  if (sign === '#') return { kind: 'E', error: 'error' };
  if ('()[]^!'.includes(sign))
    fail(
      `The diagram "${diagram}" has a stray "${sign}". Close each group, and mark no subscription.`,
    );
  return { kind: 'N', value: Object.hasOwn(legend, sign) ? legend[sign] : sign };
}
