// Every feature as one model, so that the command line and a sweep can load it too.
import { model, oneOf } from 'pincer';
import { ENGINE } from './engine.js';
import { PARTS } from './parts.js';

export const FEATURES = { ...ENGINE, ...PARTS };

export default model(
  'feature',
  { feature: oneOf(...Object.keys(FEATURES)), agents: 200 },
  ({ feature, agents }, random) => ({
    ...FEATURES[feature](agents, random),
    metrics: { kinds: (snapshot) => snapshot.populations.length },
  }),
);
