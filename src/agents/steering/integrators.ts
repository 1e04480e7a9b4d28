/** How far a body goes along one axis in a tick, from its velocity before and after the tick. */
export type Integrator = (before: number, after: number, seconds: number) => number;

/** Moves at the new velocity. It is stable, and the default. */
export const semiImplicitEuler: Integrator = (_, after, seconds) => after * seconds;

/** Moves at the old velocity, so a force shows in the position one tick later. */
export const explicitEuler: Integrator = (before, _, seconds) => before * seconds;

/** Moves at the mean of the two, which is exact under a constant force. */
export const trapezoid: Integrator = (before, after, seconds) => ((before + after) / 2) * seconds;
