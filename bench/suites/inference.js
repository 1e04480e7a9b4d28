// The speed and accuracy of inference. MATCHES sets the size of each study.
import { bayesFilter, graphMatcher } from 'pincer/strategy';
import { median, quantile, table } from '../harness.js';
import { files, updates } from '../inference/speed.js';
import { calibration, leftOut, sightingsNeeded, switchDelays } from '../inference/studies.js';

await updates();
await files();

const study = { seed: 'report', matches: Number(process.env.MATCHES ?? 100) };
const POOR_SIGHT = { seen: 0.5, noise: 0.05 };
const percent = (share) => `${(100 * share).toFixed(1)}%`;

function measure(make) {
  const switches = switchDelays(make, study);
  const delays = switches.map(({ delay }) => delay);
  const gaps = (sight) =>
    Object.values(calibration(make, study, sight))
      .map((gap) => gap.toFixed(3))
      .join(' / ');
  const missing = (options) =>
    Object.values(leftOut(make, study, options))
      .map(percent)
      .join(' / ');
  return {
    'sightings for 95% accuracy': sightingsNeeded(make, study),
    '… with half unseen and 5% junk': sightingsNeeded(make, study, { ...POOR_SIGHT, ticks: 120 }),
    'ticks to notice a switch: median / 90th percentile': `${median(delays)} / ${quantile(delays, 0.9).toFixed(0)}`,
    'matches with a false switch in 100 ticks': percent(
      switches.filter(({ misled }) => misled).length / study.matches,
    ),
    'calibration gap: mean / worst bin': gaps(),
    '… with half unseen and 5% junk ': gaps(POOR_SIGHT),
    'left out: flagged / false alarms / recognised': missing(),
    '… with a new policy in two roles': missing({ newPolicies: 2 }),
  };
}

const [filter, graph] = [bayesFilter, graphMatcher].map(measure);
table(
  `Five agents and 20 strategies, ${study.matches} matches`,
  Object.keys(filter).map((figure) => ({ figure, filter: filter[figure], graph: graph[figure] })),
);
