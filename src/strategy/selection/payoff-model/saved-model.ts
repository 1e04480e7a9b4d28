/** A payoff model as versioned JSON text. */
import { fail } from '../../../base/errors.js';
import type { JsonFormat } from '../../../base/files/versions.js';
import { callable, checkOptions, oneOfNames } from '../../../base/options.js';
import type { AgentData } from '../../../world/agent.js';
import { sealed, unsealed } from '../../sealed-text.js';
import type { Features } from './inputs.js';
import { PayoffModel, type PayoffWeights } from './payoff-model.js';

const FORMAT: JsonFormat = {
  name: 'payoff model',
  tag: 'pincer-payoff-model',
  version: 1,
  origin: 'savePayoffModel() writes one.',
};

/** What `learnPayoffs` learned, as text. Its `features`, being code, must be given to `loadPayoffModel`. */
export function savePayoffModel(model: PayoffModel): string {
  if (!(model instanceof PayoffModel))
    fail('savePayoffModel() takes what learnPayoffs() returns. For a table, use savePayoffs().');
  return sealed(FORMAT, { features: model.features !== undefined, ...model.weights });
}

/** Reads and checks a payoff model. It throws in play if `features` gives a name that it was learned without. */
export function loadPayoffModel<A = AgentData>(
  text: string,
  options: {
    /** The function that it was learned with, if any. */
    features?: Features<A>;
    /** What to do with a feature that never came up in practice: throw, or count it as 0. Default `error`. */
    newFeatures?: 'error' | 'ignore';
  } = {},
): PayoffModel {
  const { features, newFeatures } = checkOptions(options, 'loadPayoffModel()', {
    features: callable,
    newFeatures: oneOfNames('error', 'ignore'),
  });
  const { features: needed, ...weights } = unsealed(FORMAT, text);
  if (needed && !features)
    fail('This model was learned with features. Give them to loadPayoffModel(text, { features }).');
  if (features && !needed)
    fail('This model was learned without features. Leave them out, or learn it again with them.');
  return new PayoffModel(weights as unknown as PayoffWeights, features, newFeatures !== 'ignore');
}
