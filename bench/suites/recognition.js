// The learner of `learnMatcher`. TRACKS names a folder of recorded tracks, which docs/inference.md
// describes; without it, only generated tracks are studied. PARTS chooses among the studies.
import { crossValidate, groupMatches } from 'pincer/strategy';
import { table } from '../harness.js';
import { againstTables } from '../inference/learning.js';
import {
  accuracy,
  agreement,
  CHANGES,
  leftOut,
  load,
  SETS,
  speed,
  switches,
} from '../inference/real.js';
import { matchesOf, SHAPES } from '../inference/shapes.js';

const folder = process.env.TRACKS;
const sets = process.env.SETS?.split(',') ?? Object.keys(SETS);
const { folds } = SETS.basketball;
const eachSet = (measure) => sets.map((set) => ({ set, ...measure(load(folder, set), SETS[set]) }));

const GENERATED = [
  { shape: { policies: 8, strategies: 20, agents: 5 }, lessons: 5, ticks: 60 },
  { shape: { policies: 8, strategies: 10, agents: 5 }, lessons: 10, ticks: 40, seen: 0.6 },
  { shape: { policies: 6, strategies: 8, agents: 4 }, lessons: 10, ticks: 60, seen: 0.8 },
  { shape: { policies: 4, strategies: 4, agents: 1 }, lessons: 20, ticks: 60 },
  { shape: { policies: 8, strategies: 6, agents: 5 }, lessons: 1, ticks: 200 },
  { shape: { policies: 4, strategies: 5, agents: 3, states: 6 }, lessons: 40, ticks: 30 },
];

const STUDIES = {
  tables: () =>
    GENERATED.map((study) => {
      const { chosen, learner, tables } = againstTables('report', study);
      const behind = Math.max(...tables.map((percent, tick) => percent - learner[tick]));
      return {
        ...study.shape,
        lessons: study.lessons,
        chosen,
        'most points behind tables': behind,
      };
    }),
  shapes: () =>
    Object.entries(SHAPES).map(([name, shape]) => {
      const tests = Math.ceil(200 / shape.labels.length);
      const rows = [tests, shape.each].flatMap((count, fold) =>
        matchesOf(shape, count, `report ${fold}`)
          .flat()
          .map((row) => ({ ...row, fold })),
      );
      const { standings, calibration } = crossValidate(rows, { at: [], fold: 0 });
      return {
        shape: name,
        labels: shape.labels.length,
        'matches of each': shape.each,
        accuracy: 100 * standings[0].accuracy,
        'linear baseline': 100 * standings[0].baseline.accuracy,
        'calibration error': calibration.error,
      };
    }),
  accuracy: () => eachSet(accuracy),
  'all of football': () => [accuracy(load(folder, 'football'), { ...SETS.football, folds })],
  changes: () =>
    Object.entries(CHANGES).map(([change, changed]) => {
      const tracks = load(folder, 'basketball').map((track) => track.flatMap(changed));
      return { change, ...accuracy(tracks, SETS.basketball) };
    }),
  'lost only in tests': () => [
    accuracy(load(folder, 'basketball'), SETS.basketball, CHANGES['30% of rows lost']),
  ],
  unknown() {
    const trials = leftOut(load(folder, 'basketball'), folds);
    return [true, false].map((novel) => {
      const own = trials.filter((trial) => trial.novel === novel);
      const flagged = (100 * own.filter((trial) => trial.flagged).length) / own.length;
      return { play: novel ? 'left out' : 'known', clips: own.length, '% flagged': flagged };
    });
  },
  switches: () => [{ '% noticed': switches(load(folder, 'basketball'), folds) }],
  groups: () =>
    eachSet((tracks) => {
      const labels = new Map(tracks.map(([{ match, strategy }]) => [match, strategy]));
      const groups = groupMatches(tracks.flat());
      const pairs = groups.flatMap(({ name, members }) =>
        members.map(({ match }) => [name, labels.get(match)]),
      );
      return { groups: groups.length, 'adjusted Rand index': agreement(pairs) };
    }),
  speed: () => eachSet((tracks) => speed(tracks)),
  'ten times': () => eachSet((tracks) => speed(tracks, 10)),
};

for (const name of process.env.PARTS?.split(',') ??
  (folder ? Object.keys(STUDIES) : ['tables', 'shapes']))
  table(name, STUDIES[name]());
