export { clock } from './chain/clock.js';
export type { Stateful } from './operators/decider-state.js';
export { decider, restart, type Decider, type DeciderTraits } from './operators/decider.js';
export { SimulationError } from './run/engine.js';
export type { AskOptions, AsyncDecider, NoAnswer } from './operators/ask.js';
export { event, type EventType, type Told } from './operators/events.js';
export { fold } from './operators/fold.js';
export { host, type Host, type HostFrame } from './run/host.js';
export type { Command, Refusal } from './run/inbox.js';
export { explain, inspected } from './chain/inspection.js';
export type { Reason, Trace } from './chain/trace.js';
export { kind, type AgentKind, type Behaviour } from './kind.js';
export { model, type Model, type Commands, type Definition } from './run/model.js';
export type { Operators } from './operators/operators.js';
export type { PlayOptions } from './run/pacer.js';
export { checkpoint, resume } from './run/resume.js';
export type { Checkpoint } from './run/checkpoint-format.js';
export { run, type Run } from './run/run.js';
export type { RunOptions } from './run/run-options.js';
export {
  count,
  foldNear,
  greatestBy,
  leastBy,
  mean,
  near,
  nearest,
  randomOne,
  randomSample,
  sum,
} from './operators/sensors.js';
export type { Message } from './operators/outbox.js';
export type { ShareOptions } from './operators/share.js';
export { loadGame, type LoadGameOptions } from './run/saves/load-game.js';
export { saveGame, type SaveGameOptions } from './run/saves/save-game.js';
export type { SavedGame } from './run/saves/migrate.js';
export { simulate } from './run/simulate.js';
export type { Timed } from './timed.js';
export { chronological } from './run/stages/chronological/chronological.js';
export { sequential } from './run/stages/sequential.js';
export { simultaneous } from './run/stages/simultaneous.js';
export { Turns } from './run/stages/activation.js';
export type { Stage } from './run/stages/stage.js';
