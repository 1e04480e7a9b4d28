import type { Kinds, Query } from '../../world/agent.js';
import type { Vec3, Vector } from '../../world/vec.js';

export const vectorField = (name: string) => ({
  read(agent: object, into: Vec3): void {
    const v = (agent as Record<string, Vector>)[name];
    into.x = v.x;
    into.y = v.y;
    into.z = v.z ?? 0;
  },
  write(agent: object, from: Vec3): void {
    (agent as Record<string, Vector>)[name] = from;
  },
});
export type { Kinds, Query };
