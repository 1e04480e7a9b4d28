import type { Vector } from '../../base/vec.js';
import { MutableVec3 } from './mutable-vec3.js';

/** How well a group is aligned: the length of its mean direction, from 0 to 1. */
export function polarization(agents: readonly { readonly velocity: Vector }[]): number {
  const sum = new MutableVec3();
  const way = new MutableVec3();
  for (const { velocity } of agents) sum.add(way.read(velocity).resize(1));
  return Math.min(1, sum.length() / (agents.length || 1));
}
