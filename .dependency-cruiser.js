// The order of the source's folders. `npm run lint` holds it, for imports of types too.

/** The folders that run in a browser, from the inside out. */
const CORE = ['base', 'world', 'streams', 'data', 'agents', 'strategy', 'testing'];

/**
 * The rooms of each folder, from the inside out. A room imports only those before it. Rooms in one
 * inner list stand side by side, and do not import each other.
 */
const ORDER = {
  src: [...CORE, 'node', 'experiments', 'live', 'cli'],
  'src/base': [['files', 'statistics'], 'table'],
  'src/world': ['space', 'storage', 'query', 'turn', 'snapshot'],
  'src/world/terrain': [['cells', 'corners'], 'levels'],
  'src/streams': ['chain', 'operators', 'run'],
  'src/streams/run': ['stages', 'saves'],
  'src/data': [['geography', 'levels', 'rasters', 'tables']],
  'src/agents': [['fsa', 'interactions', 'rules', 'steering'], 'dynamical'],
  'src/strategy': [['evaluation', 'inference'], ['selection', 'tracks'], 'team', 'scouting'],
  'src/strategy/inference': [
    ['library', 'roles'],
    'moves',
    ['change-points', 'estimation'],
    'matchers',
    'learned',
    'saved',
  ],
  'src/strategy/inference/learned': ['numerics', 'observation', 'features', 'roles', 'classifiers'],
  'src/strategy/team': ['roster', 'engines'],
  'src/strategy/tracks': [['cells', 'formats']],
  'src/experiments': [
    ['environment', 'recording', 'statistics'],
    ['checkpoint', 'report'],
    'sweep',
    'studies',
  ],
  'src/experiments/recording': ['tables', 'formats'],
  'src/experiments/sweep': [
    'job',
    ['plan', 'threads'],
    ['queue', 'scheduling'],
    'folder',
    'report',
  ],
  'src/experiments/studies': ['shared', ['calibration', 'search', 'sensitivity']],
  'src/live': ['view', 'protocol', 'hub', 'thread', ['server', 'viewer'], 'export'],
  'src/live/hub': ['scheduling', 'history', 'display', 'run', 'inspection', 'session'],
  'src/live/viewer': ['canvas', 'panels'],
  'src/cli': [['infer', 'run'], 'commands'],
};

/** The parts of the world that a program may do without, and that its bundle should then lack. */
const OPTIONAL = ['discrete', 'layer', 'links', 'networks', 'solid', 'terrain'];

const anyOf = (folder, rooms) => `^${folder}/(${rooms.join('|')})/`;
const forbid = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

const inOrder = ([folder, levels]) =>
  levels.flatMap((level, i) =>
    [level].flat().flatMap((room) => {
      const outer = levels
        .slice(i)
        .flat()
        .filter((other) => other !== room);
      if (outer.length === 0) return [];
      return forbid(
        `${folder}/${room} imports inward`,
        'Move what both need to a room before them.',
        { path: `^${folder}/${room}/` },
        { path: anyOf(folder, outer) },
      );
    }),
  );

export default {
  forbidden: [
    forbid('no circle', 'Give the shared part a file of its own.', {}, { circular: true }),
    ...Object.entries(ORDER).flatMap(inOrder),
    forbid(
      'the world needs no optional part',
      'Import only its types.',
      { path: anyOf('src/world', ORDER['src/world']), pathNot: '/snapshot/snapshot\\.ts$' },
      { path: anyOf('src/world', OPTIONAL), dependencyTypesNot: ['type-only'] },
    ),
    forbid(
      'the viewer stays in the browser',
      'It speaks to the hub through the protocol.',
      { path: '^src/live/viewer/' },
      { path: '^src/live/hub/' },
    ),
    forbid(
      'the core needs nothing of Node',
      'It runs in browsers too.',
      { path: anyOf('src', CORE) },
      { dependencyTypes: ['core'] },
    ),
    forbid(
      'the core imports itself by path',
      'An entry would bring in all that it exports.',
      { path: anyOf('src', CORE) },
      { path: '^(pincer|dist)(/|$)' },
    ),
    forbid(
      'an example uses only the public entries',
      "Import from 'pincer', as a user would.",
      { path: '^examples/' },
      { path: '^(dist/)?src/', dependencyTypes: ['local'] },
    ),
  ],
  options: { doNotFollow: { path: '^(node_modules|dist)/' }, tsPreCompilationDeps: true },
};
