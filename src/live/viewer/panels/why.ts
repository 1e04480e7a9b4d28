/** An agent's latest decision, in sentences. */
import type { Trace } from '../../../streams/chain/trace.js';
import { formatValue, isVector } from '../../protocol/format.js';
import type { Change, Inspection } from '../../protocol/protocol.js';
import { h, words, type Child } from '../dom.js';
import { reason } from './reasons.js';

const MAX_CHANGES = 6;

/** What it means when one of these passes nothing on. */
const SILENCES = new Map([
  ['decide', 'it decided nothing'],
  ['on', 'it was told no event'],
  ['ask', 'it was waiting for an answer'],
]);

export function why(
  { decision, trace, changed, searched, pending, told }: Inspection,
  now: number,
): Child {
  const when = (tick: number): string =>
    tick === now ? `at this tick` : `at tick ${tick}, ${ticks(now - tick)} ago`;
  const stops = (trace?.steps ?? [])
    .filter(({ id }, i, steps) => steps.findIndex((step) => step.id === id) === i)
    .filter(({ id }) => trace?.steps.every((step) => step.id !== id || step.value === undefined));
  return [
    pending && line('Replaying the run up to this tick, to find its reasons…'),
    decision && decided(decision, when(decision.tick)),
    !decision && !trace && !pending && line(idle(now, searched)),
    told && line(told),
    decision?.changes.length === 0 && line('Nothing about it changed in that tick.'),
    decision && decision.changes.length > 0 && changeList('In that tick:', decision.changes),
    changed &&
      !decision?.changes.length &&
      changeList(`It last changed ${when(changed.tick)}:`, changed.changes),
    trace &&
      stops.map(({ operator, failed }) =>
        line(
          `${capital(when(trace.tick))}${trace.tick === now ? ' ' : ', '}`,
          failed
            ? ['it failed the test ', h('code', {}, failed), '.']
            : `${SILENCES.get(operator) ?? `it got no further than ${operator}`}.`,
        ),
      ),
  ];
}

const line = (...children: Child[]): HTMLElement => h('p', {}, children);
const ticks = (count: number): string => `${count} tick${count === 1 ? '' : 's'}`;
const capital = (text: string): string => text[0].toUpperCase() + text.slice(1);

function idle(now: number, searched: number): string {
  if (now === 0) return 'It has had no turn yet. Step once to see its first.';
  if (searched === 0)
    return 'Its earlier turns cannot be worked out again. Its next will show here.';
  return searched === now
    ? 'It has taken no turn of its own.'
    : `It has taken no turn in the last ${ticks(searched)}.`;
}

function decided({ steps, reasons }: Trace, when: string): Child {
  const passed = (...operators: string[]): unknown =>
    steps.findLast((step) => operators.includes(step.operator) && step.value !== undefined)?.value;
  const [percept, choice] = [passed('sense'), passed('decide', 'ask')];
  const event = passed('on') as { type?: string } | undefined;
  const verb = choice === undefined && reasons.length === 0 ? 'Acted' : 'Decided';
  const readings = Object.entries(percept ?? {}).map(([name, value]) => reading(name, value));
  return [
    h('p.when', {}, `${verb} ${when}.`),
    event?.type && line(`It was told ${event.type}.`),
    readings.length > 0 && line(`It sensed ${readings.join('; ')}.`),
    reasons.map(reason),
    choice !== undefined &&
      reasons.at(-1)?.by !== 'rules' &&
      line(`It chose ${formatValue(choice)}.`),
  ];
}

function reading(name: string, value: unknown): string {
  if (value === null || (Array.isArray(value) && value.length === 0)) return `no ${words(name)}`;
  return `${words(name)}: ${Array.isArray(value) ? `${value.length} found` : formatValue(value)}`;
}

function changeList(title: string, changes: readonly Change[]): Child {
  const shown = changes.slice(0, MAX_CHANGES).map(changeInWords);
  const more = changes.length - shown.length;
  return line(title, ' ', [...shown, ...(more > 0 ? [`${more} more`] : [])].join('; '), '.');
}

function changeInWords({ field, from, to }: Change): string {
  const [name, before, after] = [words(field), formatValue(from), formatValue(to)];
  if (field === 'position' && isVector(to))
    return before === after ? 'it moved a little' : `it moved from ${before} to ${after}`;
  if (typeof to === 'boolean') return `${name} became ${to}`;
  return before === after ? `${name} changed a little` : `${name} went from ${before} to ${after}`;
}
