// Eight coupled equations: a whole run of Pincer, against mathjs and hand-written code in bare loops.
import { kind, model, run } from 'pincer';
import { activations, dynamics } from 'pincer/dynamical';
import { equations } from 'pincer/equations';
import { integrate, mathjsRates } from '../dynamical/loops.js';
import { bare, COEFFICIENTS, START, TEXT, TYPED } from '../dynamical/mind.js';
import { race, table } from '../harness.js';

const TURNS = 50_000;
/** Agents, and steps in a tick. With many steps the equations are all that a lone agent costs. */
const CASES = [
  [1, 100],
  [1, 1],
  [10_000, 5],
  [10_000, 1],
];
const thinker = kind('thinker', {});
const text = equations(
  Object.entries(TEXT)
    .map(([name, rate]) => `${name}' = ${rate}`)
    .join('\n'),
);

function inPincer(flow, { agents, ticks, step, method }, substeps) {
  const mind = dynamics('mind', thinker, {
    activations: START,
    coefficients: COEFFICIENTS,
    flow,
    method,
    substeps,
  });
  const crowd = model('crowd', {
    step: step * substeps,
    setup: (world) => world.populate(thinker, agents),
    stages: [thinker.does(({ decide }) => decide(mind))],
  });
  return () => {
    const running = run(crowd, { seed: 1 });
    let last;
    running.step(ticks / substeps - 1);
    activations(running, agents - 1).subscribe((sample) => (last = sample.activations.iRun));
    running.step();
    return last;
  };
}

const rows = [];
const byMathjs = mathjsRates();
for (const method of ['rk4', 'euler'])
  for (const [agents, substeps] of CASES) {
    const ticks = TURNS / agents;
    const job = { agents, ticks, step: 1 / ticks, method };
    const results = await race(
      {
        text: inPincer(text, job, substeps),
        typed: inPincer(TYPED, job, substeps),
        mathjs: () => integrate(byMathjs, job),
        bare: () => integrate(bare, job),
      },
      { rounds: 5 },
    );
    for (const [name, { values }] of Object.entries(results))
      if (!(Math.abs(values[0] - results.bare.values[0]) < 1e-9))
        throw new Error(`${name} gives ${values[0]}, and the bare loop ${results.bare.values[0]}.`);
    const times = Object.entries(results).map(([name, { ms }]) => [name, (ms * 1e6) / TURNS]);
    rows.push({
      method,
      agents,
      substeps,
      ...Object.fromEntries(times),
      'mathjs ÷ text': results.mathjs.ms / results.text.ms,
    });
  }
table('Nanoseconds for each agent and step', rows);
