/** Line-ups of five policies: written out, or drawn at random. */
import { PincerError, Random } from 'pincer';
import { policies, strangers, strategies, type Policy } from './playbook.js';

const KNOWN = Object.keys(policies) as [Policy, ...Policy[]];
const STRANGE = Object.keys(strangers) as [Policy, ...Policy[]];

const keyOf = (lineup: readonly Policy[]) => lineup.toSorted().join('+');
const written = Object.values(strategies).map(({ policies }) => keyOf(policies));

/** A quarter of all line-ups, in every order of their roles, are kept out of training and tuning. */
export const isKeptAside = (lineup: readonly Policy[]) =>
  !written.includes(keyOf(lineup)) && new Random(keyOf(lineup), 'kept aside').chance(0.25);

function draw(from: [Policy, ...Policy[]], random: Random, wanted?: (lineup: Policy[]) => boolean) {
  for (;;) {
    const lineup = Array.from({ length: 5 }, () => random.pick(from));
    if (!wanted || wanted(lineup)) return lineup;
  }
}

const plain = (name: string) => name.trim().toLowerCase();

/** The line-up that `text` names: five policies joined by `+`, or the sort of line-up to draw. */
export function lineupOf(text: string, random: Random): Policy[] {
  const sort = plain(text);
  if (sort === 'unseen') return draw(KNOWN, random, isKeptAside);
  if (sort === 'familiar') return draw(KNOWN, random, (lineup) => !isKeptAside(lineup));
  if (sort === 'strange') return draw(STRANGE, random);
  const all = [...KNOWN, ...STRANGE];
  const refuse = (fault: string): never => {
    throw new PincerError(
      `The line-up ${fault}. Give unseen, familiar, strange, or five of these joined by +: ${all.join(', ')}.`,
    );
  };
  const lineup = text
    .split('+')
    .map(
      (name) =>
        all.find((policy) => plain(policy) === plain(name)) ??
        refuse(`names "${name.trim()}", which is no policy`),
    );
  return lineup.length === 5 ? lineup : refuse(`"${text}" is not of five, but of ${lineup.length}`);
}
