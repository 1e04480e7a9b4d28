// DetourCrowd, from recast-navigation, in the room of the evacuation example.
import { Crowd, init } from 'recast-navigation';
import { generateSoloNavMesh } from 'recast-navigation/generators';
import { RADIUS } from './cases.js';

await init();

const [AVOID, SEPARATE] = [2, 4];
const CELL = 0.075;

/** The first two were tuned to give the flow of people at the suite's door. The second is the cheapest found that does. */
export const TUNINGS = {
  DetourCrowd: { updateFlags: AVOID | SEPARATE, separationWeight: 12, collisionQueryRange: 1.2 },
  'DetourCrowd, separation alone': {
    updateFlags: SEPARATE,
    separationWeight: 20,
    collisionQueryRange: 0.9,
  },
  'DetourCrowd, avoiding nobody': { updateFlags: 0, collisionQueryRange: 4 * RADIUS },
};

/** A crowd at `places` that walks to the street. */
export function inDetour({ side, walls, street }, places, tuning) {
  const [left, right] = [walls[0].points[0].x, walls[0].points[1].x];
  const floors = [
    [0, 0, left, side],
    [left, walls[0].points[2].y, right, walls[1].points[0].y],
    [right, 0, street.x + 1, side],
  ];
  const { navMesh } = generateSoloNavMesh(
    floors.flatMap(([x0, z0, x1, z1]) => [x0, 0, z0, x0, 0, z1, x1, 0, z1, x1, 0, z0]),
    floors.flatMap((_, i) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * i + corner)),
    { cs: CELL, walkableRadius: Math.round(RADIUS / CELL), maxEdgeLen: 200, detailSampleDist: 100 },
  );
  const crowd = new Crowd(navMesh, { maxAgents: places.length, maxAgentRadius: RADIUS });
  const agents = places.map(({ x, y }) => {
    const agent = crowd.addAgent(
      { x, y: 0, z: y },
      {
        radius: RADIUS,
        maxSpeed: 1.34,
        ...tuning,
      },
    );
    agent.requestMoveTarget({ x: street.x, y: 0, z: street.y });
    return agent;
  });
  return {
    step: () => crowd.update(0.05),
    places: () => agents.map((agent) => agent.position()).map(({ x, z }) => ({ x, y: z })),
  };
}
