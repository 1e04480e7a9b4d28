/** The usual random and regular networks. Each takes time and memory in proportion to its links. */
import { fail, inRange, show, trueOrFalse, whole } from '../../base/errors.js';
import { log } from '../../base/math.js';
import { checkOptions } from '../../base/options.js';
import type { Random } from '../../base/random.js';

/** Makes a network of `count` nodes, numbered from 0. Its pairs suit `connect`, and the `edges` of `graph`. */
export type NetworkMaker = (count: number, random: Random) => Iterable<readonly [number, number]>;

const MAX_LINKS = 100_000_000;

/**
 * A network in which each two agents are linked by the same chance, which gives `degree` links for each
 * on average: Gilbert's G(n, p), by Batagelj and Brandes's skipping. If it is `directed`, each order of the two has that chance.
 */
export function random(options: { degree: number; directed?: boolean }): NetworkMaker {
  checkOptions(options, 'networks.random()', { degree: undefined, directed: trueOrFalse });
  const { degree, directed = false } = options;
  inRange(degree, 'The degree of a random network', 0);
  return function* (count, stream) {
    checkDegree(degree, count);
    const perMiss = -log(1 - degree / (count - 1));
    for (let from = 0, to = -1; perMiss > 0;) {
      to += 1 + Math.floor(stream.exponential() / perMiss);
      for (; from < count && to >= (directed ? count - 1 : from); from++)
        to -= directed ? count - 1 : from;
      if (from === count) return;
      yield [from, directed && to >= from ? to + 1 : to];
    }
  };
}

/**
 * Watts and Strogatz's network: a ring in which each agent has the `degree` nearest, and then each
 * link has the chance `rewiring` (default 0.1) that one end moves to a random stranger.
 */
export function smallWorld(options: { degree: number; rewiring?: number }): NetworkMaker {
  checkOptions(options, 'networks.smallWorld()', { degree: undefined, rewiring: undefined });
  const { degree, rewiring = 0.1 } = options;
  const half = halfOf(degree, 'a small world');
  inRange(rewiring, 'The rewiring of a small world', 0, 1);
  return function* (count, stream) {
    checkDegree(degree, count);
    const ends = new Int32Array(count * half).map(
      (_, i) => (Math.floor(i / half) + (i % half) + 1) % count,
    );
    const degrees = new Int32Array(count).fill(degree);
    const leadsTo = (from: number, to: number): boolean => {
      for (let i = from * half; i < (from + 1) * half; i++) if (ends[i] === to) return true;
      return false;
    };
    for (let i = 0; i < ends.length; i++) {
      const from = Math.floor(i / half);
      if (stream.chance(rewiring) && degrees[from] < count - 1) {
        let to = from;
        while (to === from || leadsTo(from, to) || leadsTo(to, from)) to = stream.int(count);
        degrees[ends[i]]--;
        degrees[(ends[i] = to)]++;
      }
      yield [from, ends[i]];
    }
  };
}

/**
 * Barabási and Albert's network, with a mean of nearly `degree`. It starts with a few agents who are
 * all linked. Each further one links to `degree` ÷ 2 of those before it, in proportion to the links that they have.
 */
export function scaleFree(options: { degree: number }): NetworkMaker {
  checkOptions(options, 'networks.scaleFree()', { degree: undefined });
  const half = halfOf(options.degree, 'a scale-free network');
  return function* (count, stream) {
    checkDegree(options.degree, count);
    // Each agent is in it once for each of its links, so a uniform pick is a preferential one.
    const ends = new Int32Array(2 * half * count);
    const chosenBy = new Int32Array(count);
    for (let from = 1, size = 0; from < count; from++)
      for (let made = 0, before = size; made < Math.min(half, from);) {
        const to = from <= half ? made : ends[stream.int(before)];
        if (chosenBy[to] === from) continue;
        chosenBy[to] = ends[size++] = from;
        ends[size++] = to;
        made++;
        yield [from, to];
      }
  };
}

export interface LatticeOptions {
  /** How many agents lie along each axis, the first axis running fastest. By default they make a square. */
  size?: readonly number[];
  wrap?: boolean;
  /** Whether an agent is linked only along the axes, as by default, or along the diagonals too. */
  neighbourhood?: 'von-neumann' | 'moore';
}

/** A regular lattice in one, two or three dimensions. With one axis that wraps, it is a ring. */
export function lattice(options: LatticeOptions = {}): NetworkMaker {
  checkOptions(options, 'networks.lattice()', {
    size: checkSize,
    wrap: trueOrFalse,
    neighbourhood: checkNeighbourhood,
  });
  const { size, wrap = false, neighbourhood } = options;
  return function* (count) {
    const side = Math.round(Math.sqrt(count));
    const [width, height = 1, depth = 1] = size ?? [side, side];
    if (width * height * depth !== count)
      fail(
        `${count} agents do not fill a lattice of ${(size ?? [side, side]).join(' × ')}. Give a size that they do.`,
      );
    const steps = CUBE.filter(
      (step) => neighbourhood === 'moore' || step.filter(Boolean).length === 1,
    );
    // Along an axis of two or fewer, wrapping would only find the same agents again.
    const along = (at: number, extent: number): number =>
      at >= 0 && at < extent ? at : wrap && extent > 2 ? (at + extent) % extent : NaN;
    for (let from = 0; from < count; from++) {
      const [x, y, z] = [
        from % width,
        Math.floor(from / width) % height,
        Math.floor(from / (width * height)),
      ];
      for (const [dx, dy, dz] of steps) {
        const to =
          along(x + dx, width) + width * (along(y + dy, height) + height * along(z + dz, depth));
        if (to >= 0) yield [from, to];
      }
    }
  };
}

/** One of each two opposite steps to a cell's 26 neighbours. */
const CUBE = Array.from({ length: 13 }, (_, i) =>
  [1, 3, 9].map((unit) => (Math.floor((i + 14) / unit) % 3) - 1),
);

function halfOf(degree: number, what: string): number {
  if (whole(degree, `The degree of ${what}`, 2) % 2 > 0)
    fail(`The degree of ${what} must be even, as each agent brings half its links, not ${degree}.`);
  return degree / 2;
}

function checkDegree(degree: number, count: number): void {
  if (degree > Math.max(0, count - 1))
    fail(`A degree of ${degree} takes more than ${count} agents. Add agents first, or lower it.`);
  if ((degree * count) / 2 > MAX_LINKS) fail(`A network has at most ${MAX_LINKS} links.`);
}

function checkSize(size: readonly number[], what: string): void {
  if (!Array.isArray(size) || size.length < 1 || size.length > 3)
    fail(`${what} must list one, two or three extents, not ${show(size)}.`);
  for (const extent of size as number[]) whole(extent, `Each extent in ${what}`, 1);
}

function checkNeighbourhood(name: string, what: string): void {
  if (name !== 'moore' && name !== 'von-neumann')
    fail(`${what} is 'moore' or 'von-neumann', not ${show(name)}.`);
}
