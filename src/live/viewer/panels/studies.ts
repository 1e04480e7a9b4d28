/** The studies that a person has taken. The browser keeps them, so that a reload loses no game. */
import type { Game } from '../../protocol/protocol.js';
import type { Study } from '../../view/view.js';

export interface StudyAttempt {
  /** In milliseconds since 1970. It also tells attempts apart. */
  readonly began: number;
  readonly study: Study;
  /** The games that are yet to be played. Each is known by its seed, so it counts once. */
  readonly plan: readonly { value: Study['values'][number]; seed: string }[];
  readonly games: readonly Game[];
}

const prefixOf = (model: string): string => `pincer-study-1:${JSON.stringify(model)}:`;

/** The earliest first. Each has a key of its own, so that two tabs cannot erase one another's. */
export const attemptsOf = (model: string): StudyAttempt[] =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(prefixOf(model)))
    .map((key) => JSON.parse(localStorage.getItem(key) as string) as StudyAttempt)
    .sort((a, b) => a.began - b.began);

export const keep = (model: string, attempt: StudyAttempt): void =>
  localStorage.setItem(prefixOf(model) + attempt.began, JSON.stringify(attempt));

export const forget = (model: string, { began }: StudyAttempt): void =>
  localStorage.removeItem(prefixOf(model) + began);

/** The study's games in random order. */
export function newAttempt(study: Study): StudyAttempt {
  const order = study.values.flatMap((value) => Array.from({ length: study.games }, () => value));
  const lots = crypto.getRandomValues(new Uint32Array(order.length));
  const plan = order
    .map((value, i) => ({ value, seed: lots[i].toString(36), lot: Math.random() }))
    .sort((a, b) => a.lot - b.lot)
    .map(({ value, seed }) => ({ value, seed }));
  return { began: Date.now(), study, plan, games: [] };
}
