import { isVector } from '../../protocol/format.js';
import type { Mark } from '../../view/marks.js';
import type { Inspection } from '../../protocol/protocol.js';
import { PALETTE } from '../../view/colours.js';
import { add, length, normalize, rotate, type Vector } from '../../../base/vec.js';
import type { Camera } from './camera.js';
import type { Label } from './labels.js';
import type { LegendEntry } from './legend.js';
import { whereIs, type PositionsByKind } from './motion.js';

/** In pixels: the arrow of the strongest force, and the head of any. */
const [LONGEST, HEAD] = [70, 7];
/** A force this small is rounding error. */
const NOTHING = 1e-9;

/** What the chosen agent can see, a line to each thing that it sensed, and the forces on it. */
export function inspectionMarks(
  inspection: Inspection | undefined,
  positions: PositionsByKind,
  camera: Camera,
): { under: Mark<Vector>[]; over: Mark<Vector>[]; labels: Label[] } {
  const here = inspection?.kind && whereIs(positions, inspection.kind, inspection.id);
  if (!here) return { under: [], over: [], labels: [] };
  const { sight, sensed, trace } = inspection;
  const asked = (trace?.reasons ?? []).flatMap(({ detail }) => {
    const { force, behaviour } = (detail ?? {}) as Record<string, unknown>;
    return isVector(force) && length(force) > NOTHING ? [{ force, name: String(behaviour) }] : [];
  });
  // A combination that passes one force on unchanged needs no arrow of its own.
  const forces = asked.filter(
    ({ force }, i) => i === 0 || length(add(force, asked[i - 1].force, -1)) > NOTHING,
  );
  const strongest = Math.max(...forces.map(({ force }) => length(force)));
  const lit =
    sight && !camera.is3d ? [{ polygon: sight, colour: 'sky', fill: 0.09, width: 0 }] : [];
  const lines = sensed.map((offset) => ({
    line: [here, add(here, offset)],
    dashed: true,
    width: 1,
    opacity: 0.6,
  }));
  const arrows = forces.map(({ force, name }, i) => {
    const way = normalize(force, 1 / camera.scale);
    const tip = add(here, way, 3 * HEAD + (LONGEST * length(force)) / strongest);
    const [left, right] = [0.5, -0.5].map((angle) => add(tip, rotate(way, angle), -HEAD));
    const colour = PALETTE[(i + 2) % PALETTE.length];
    const [x, y] = camera.at(tip);
    const mark = { line: [here, tip, left, tip, right], colour, width: 2 };
    return { mark, label: { text: name, x, y, radius: 3, colour } };
  });
  const [over, labels] = [arrows.map(({ mark }) => mark), arrows.map(({ label }) => label)];
  return { under: [...lit, ...lines], over, labels };
}

/** What those marks stand for. The forces have their names beside them. */
export function inspectionLegend({ sight, sensed }: Inspection): LegendEntry[] {
  const entries: LegendEntry[] = [];
  if (sensed.length > 0)
    entries.push({ name: 'what it sensed', sample: 'line', dashed: true, colours: ['ink'] });
  if (sight)
    entries.push({ name: 'its line of sight', sample: 'area', fill: 0.2, colours: ['sky'] });
  return entries;
}
