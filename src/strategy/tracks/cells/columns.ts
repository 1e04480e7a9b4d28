/** What the columns of a track file mean. */
import { fail, suggest } from '../../../base/errors.js';
import { folded } from '../../../base/table/cells.js';

const axis = (name: string, ...others: string[]): string[] => [
  `position.${name}`,
  name,
  ...['pos.', 'location.', 'pos_', 'position_'].map((prefix) => prefix + name),
  ...others,
];

/** What each column means, and the names that it goes by. The first that a file has is taken. */
const COLUMNS = {
  tick: ['tick', 'frame', 'frame_id', 'time', 'timestamp', 't', 'step', 'seconds'],
  agent: ['agent', 'agent_id', 'player', 'player_id', 'track_id', 'id', 'track'],
  state: ['state'],
  event: ['event'],
  team: ['team', 'team_id'],
  match: ['match', 'seed', 'match_id', 'game', 'game_id', 'clip', 'episode', 'trial'],
  kind: ['kind'],
  policy: ['policy'],
  strategy: ['strategy', 'label'],
  fold: ['fold'],
  position: ['position'],
  x: axis('x', 'longitude', 'lon'),
  y: axis('y', 'latitude', 'lat'),
  z: axis('z'),
  heading: ['heading'],
};
/** What a column can mean. */
export type Meaning = keyof typeof COLUMNS;
/** Every meaning, as `--column` takes them. */
export const MEANINGS = Object.keys(COLUMNS) as Meaning[];

/** The file's own names for columns. */
export type OwnNames = Partial<Record<Meaning, string>>;

/** A column's name without its unit, as in `x/m` or `Time [s]`. */
const bare = (name: string): string => folded(name.replace(/\s*(\/\w+|\(.*\)|\[.*\])$/, ''));

/** The indexes of the columns that a user's name stands for. It may leave out their unit. */
function named(names: readonly string[], given: string): number[] {
  const by = (form: (name: string) => string): number[] =>
    [...names.keys()].filter((i) => form(names[i]) === folded(given));
  const exact = by(folded);
  return exact.length > 0 ? exact : by(bare);
}

/** The indexes of the columns that have a meaning. */
export function find(names: readonly string[], meaning: Meaning, own: OwnNames): number[] {
  const isAxis = own.position !== undefined && /^[xyz]$/.test(meaning);
  const given = own[meaning] ?? (isAxis ? `${own.position}.${meaning}` : undefined);
  if (given !== undefined) return named(names, given);
  const taken = Object.values(own).flatMap((name) => named(names, name));
  // A column that was given another meaning keeps only the one that it is named for.
  const bares = names
    .map(bare)
    .map((name, i) => (name === meaning || !taken.includes(i) ? name : ''));
  const wanted = COLUMNS[meaning].find((name) => bares.includes(name));
  return [...names.keys()].filter((i) => bares[i] === wanted);
}

/** `own`, and those of the `usual` names that the file has and that `own` does not use. */
export function withUsual(names: readonly string[], own: OwnNames, usual: OwnNames = {}): OwnNames {
  const taken = Object.values(own).flatMap((name) => named(names, name));
  const present = Object.entries(usual).filter(([meaning]) =>
    find(names, meaning as Meaning, usual)
      .concat(meaning === 'position' ? find(names, 'x', usual) : [])
      .some((i) => !taken.includes(i)),
  );
  return { ...Object.fromEntries(present), ...own };
}

/** The column of each meaning, or −1. */
export function locate(
  names: readonly string[],
  own: OwnNames,
  needed: readonly string[],
): Record<Meaning, number> {
  const entries = MEANINGS.map((meaning) => {
    const found = find(names, meaning, own);
    const name = own[meaning] ?? meaning;
    if (found.length > 1) fail(`Two columns are named "${name}". Rename one.`);
    const hint = found.length === 0 && suggest(name, names);
    // A file with no agents is of a lone one, unless the column seems to be misspelt.
    const misspelt = meaning === 'agent' && hint && hint.startsWith('Did') && /"ag/i.test(hint);
    if (hint && (needed.includes(meaning) || misspelt))
      fail(
        `There is no "${name}". ${hint}${own[meaning] ? '' : ` Or use --column ${meaning}=NAME.`}`,
      );
    return [meaning, found[0] ?? -1];
  });
  return Object.fromEntries(entries) as Record<Meaning, number>;
}

/** Whether a column numbers rows, times or things, and so says nothing of behaviour. */
export const isBookkeeping = (name: string): boolean =>
  /^$|^unnamed|^index$|[._]id$/.test(bare(name)) ||
  [...COLUMNS.tick, ...COLUMNS.agent, ...COLUMNS.match, ...COLUMNS.strategy].includes(bare(name));
