import { checkKeys, fail, inRange, positive, show, suggest, whole } from '../../../base/errors.js';
import { readVersioned, type JsonFormat } from '../../../base/files/versions.js';
import { checkArity } from '../../../base/options.js';
import { isRecord } from '../../../base/plain.js';
import { readStrategy, type WrittenStrategy } from '../../strategies.js';
import { UNKNOWN } from '../belief.js';
import type { Sighting } from '../sighting.js';

/** For each state, the probabilities of the state one tick later. */
export type MoveTable = Readonly<Record<string, Readonly<Record<string, number>>>>;

/**
 * The probability, or the density, of a sighting under one policy. `before` is the same agent's
 * last sighting, `gap` ticks earlier. Return `undefined` for a sighting that tells nothing.
 */
export interface Likelihood<S extends Sighting = Sighting> {
  (seen: S, before: S | undefined, gap: number): number | undefined;
  /** The same quantity for an agent that acts at random. */
  readonly background?: number;
}

/** The policies and strategies that an opponent may be following. */
export interface Library<S extends Sighting = Sighting, Written = WrittenStrategy> {
  /** The version of its format. Default 1. */
  readonly version?: 1;
  /** Each policy by name: a table of moves, or a function that gives a sighting's likelihood. */
  readonly policies: Readonly<Record<string, MoveTable | Likelihood<S>>>;
  /** As a team's. Which agent has which role is inferred, and `weights` are not read. */
  readonly strategies: Readonly<Record<string, Written>>;
  /** The chance in each tick that the team draws its strategy and roles afresh. Default 0.01. */
  readonly switchProbability?: number;
  /** The chance that a sighting is junk. Default 0. */
  readonly noise?: number;
  /** The prior chance of a strategy that is not in the library. Default 0.02. */
  readonly unknown?: number;
  /** How much worse than a new policy a table may predict each move, and still fit. Default 0.1. */
  readonly tolerance?: number;
  /** The relative prior weights of strategies. Default 1 each. */
  readonly priors?: Readonly<Record<string, number>>;
  /** Takes a list that is shorter than the longest for a smaller team, which seeing more agents rules out. */
  readonly headCount?: boolean;
  /** Accepts states that no table has, as evidence of a new policy. Default: only mapped ones. */
  readonly newStates?: boolean;
  /** Maps a sighting to its state, or to `undefined` to skip it. */
  readonly stateOf?: (seen: S, before: S | undefined) => string | number | undefined;
  /** Maps a position to the name of the nearest of these points. */
  readonly places?: Readonly<Record<string, readonly number[]>>;
  /** Maps a position to a square of this side, named like `3,-1`. */
  readonly cell?: number;
  /** Maps a heading, or else the way the position moved, to one of this many sectors. */
  readonly sectors?: number;
}

/** The keys of a library that map sightings to states. */
export const MAPPINGS = ['stateOf', 'places', 'cell', 'sectors'] as const;
/** A library of tables, in a file or in code. Version 2 is a learned library, which has a format of its own. */
export const LIBRARY_FORMAT: JsonFormat = {
  name: 'library',
  version: 1,
  defaultVersion: 1,
  origin: 'saveLibrary() and pincer infer --learn write one.',
};
const CHANCES = ['switchProbability', 'noise', 'unknown', 'tolerance'] as const;
const FLAGS = ['newStates', 'headCount'] as const;
const KEYS = ['version', 'policies', 'strategies', 'priors', ...FLAGS, ...CHANCES, ...MAPPINGS];
const LIMITS = { policies: 1000, strategies: 10_000 };

/**
 * Checks a library, and returns it. An error names the place in it and the cause.
 *
 * @example
 * library({
 *   policies: { anchor: { home: { home: 1 } }, runner: { home: { mid: 1 }, mid: { mid: 1 } } },
 *   strategies: { hold: ['anchor', 'anchor', 'runner'] },
 * });
 */
export function library<S extends Sighting = Sighting>(
  definition: Library<S, readonly string[]>,
): Library<S, readonly string[]>;
export function library<S extends Sighting = Sighting>(definition: Library<S>): Library<S>;
export function library<S extends Sighting>(definition: Library<S>): Library<S> {
  checkArity(arguments, 1, 'library()', 'Put its settings beside its policies.');
  const given: unknown = definition;
  if (!isRecord(given))
    fail(`A library is an object with "policies" and "strategies", not ${show(definition)}.`);
  if (given.version === 2 && 'trees' in given)
    fail('This library has no tables. Use the matcher that learnMatcher() or loadMatcher() gives.');
  checkKeys(definition, KEYS, 'A library');
  const { version = 1, policies, strategies, priors } = definition;
  readVersioned(LIBRARY_FORMAT, version, () => definition);
  for (const [name, policy] of named(policies, 'policies', LIMITS.policies))
    if (typeof policy !== 'function') checkTable(policy, `policies.${name}`);
  checkMeasures(policies);
  for (const [name, roles] of named(strategies, 'strategies', LIMITS.strategies))
    checkRoles(roles, name, policies);
  for (const key of CHANCES) if (definition[key] !== undefined) inRange(definition[key], key, 0, 1);
  if (priors !== undefined)
    for (const [name, weight] of named(priors, 'priors')) {
      if (!Object.hasOwn(strategies, name))
        fail(`priors.${name} is not a strategy. ${suggest(name, Object.keys(strategies))}`);
      positive(weight, `priors.${name}`);
    }
  for (const key of FLAGS)
    if (definition[key] !== undefined && typeof definition[key] !== 'boolean')
      fail(`${key} is true or false, not ${show(definition[key])}.`);
  checkMapping(definition);
  return definition;
}

function named<T>(record: Readonly<Record<string, T>>, place: string, limit = 1e6): [string, T][] {
  if (!isRecord(record)) fail(`${place} must be an object of named entries, not ${show(record)}.`);
  const entries = Object.entries(record);
  if (entries.length === 0) fail(`${place} is empty. Give at least one entry.`);
  if (entries.length > limit)
    fail(`${place} has ${entries.length} entries; the limit is ${limit}.`);
  if (Object.hasOwn(record, '__proto__')) fail(`${place} cannot use the name "__proto__".`);
  return entries;
}

function checkTable(table: MoveTable, place: string): void {
  for (const [from, row] of named(table, place)) {
    let total = 0;
    for (const [to, chance] of named(row, `${place}.${from}`)) {
      total += inRange(chance, `${place}.${from}.${to}`, 0, 1);
      if (chance > 0 && !Object.hasOwn(table, to))
        fail(
          `${place}.${from} leads to "${to}", which has no row in this policy. ` +
            `Add one, or mend the name. ${suggest(to, Object.keys(table))}`,
        );
    }
    // The slack admits thirds written as 0.33.
    if (Math.abs(total - 1) > 0.0101)
      fail(`${place}.${from}: the probabilities add up to ${+total.toFixed(6)}. Make their sum 1.`);
  }
}

/** A density of headings would outweigh any probability, whatever the agent did. */
function checkMeasures(policies: Library<never>['policies']): void {
  const names = Object.keys(policies);
  const table = names.find((name) => typeof policies[name] !== 'function');
  const density = names.find(
    (name) => typeof policies[name] === 'function' && policies[name].background,
  );
  if (table && density)
    fail(
      `policies.${density} gives densities, and policies.${table} probabilities of moves. Make all of them tables, or all functions.`,
    );
}

function checkRoles(written: WrittenStrategy, name: string, policies: object): void {
  const place = `strategies.${name}`;
  if (name === UNKNOWN) fail(`${place}: that name stands for none of the strategies. Rename it.`);
  const { policies: roles, shares } = readStrategy(written, place);
  for (const [i, role] of roles.entries())
    if (typeof role !== 'string' || !Object.hasOwn(policies, role))
      fail(
        `${place}${shares ? '.shares' : `[${i}]`}: there is no policy ${show(role)}. ` +
          suggest(String(role), Object.keys(policies)),
      );
}

/** Throws unless at most one way to map sightings to states is given, and it is sound. */
export function checkMapping(mapping: Pick<Library<never>, (typeof MAPPINGS)[number]>): void {
  const { stateOf, places, cell, sectors } = mapping;
  const given = MAPPINGS.filter((key) => mapping[key] !== undefined);
  if (given.length > 1) fail(`${given.join(' and ')} each map sightings to states. Keep one.`);
  if (stateOf !== undefined && typeof stateOf !== 'function')
    fail(`stateOf must be a function of a sighting, not ${show(stateOf)}.`);
  if (cell !== undefined) positive(cell, 'cell');
  if (sectors !== undefined) whole(sectors, 'sectors', 2, 360);
  if (places !== undefined)
    for (const [name, at] of named(places, 'places'))
      if (!Array.isArray(at) || at.length < 2 || at.length > 3 || !at.every(Number.isFinite))
        fail(`places.${name} must be a point, such as [10, 25].`);
}
