/** A payoff model as versioned JSON text. */
import { fail } from '../../../base/errors.js';
import { callable, checkOptions } from '../../../base/options.js';
import type { AgentData } from '../../../world/agent.js';
import { sealed, unsealed } from '../../saved-text.js';
import type { Features } from './inputs.js';
import { PayoffModel, type PayoffWeights } from './payoff-model.js';

const FORMAT = 'pincer-payoff-model';

/** What `learnPayoffs` learned, as text. Its `features`, being code, must be given to `loadPayoffModel`. */
export function savePayoffModel(model: PayoffModel): string {
  if (!(model instanceof PayoffModel))
    fail('savePayoffModel() takes what learnPayoffs() returns. For a table, use savePayoffs().');
  return sealed(FORMAT, { features: model.features !== undefined, ...model.weights });
}

/** Reads and checks a payoff model. */
export function loadPayoffModel<A = AgentData>(
  text: string,
  options: { features?: Features<A> } = {},
): PayoffModel {
  const { features } = checkOptions(options, 'loadPayoffModel()', { features: callable });
  const { features: needed, ...weights } = unsealed(FORMAT, text);
  if (needed && !features)
    fail('This model was learned with features. Give them to loadPayoffModel(text, { features }).');
  if (features && !needed)
    fail('This model was learned without features. Leave them out, or learn it again with them.');
  return new PayoffModel(weights as unknown as PayoffWeights, features);
}
