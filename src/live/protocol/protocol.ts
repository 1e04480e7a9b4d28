/** What a live run tells its viewers. `requests.ts` has what they may ask of it. */
import type { Command } from '../../streams/run/inbox.js';
import type { Trace } from '../../streams/chain/trace.js';
import type { FieldSpec } from '../../world/fields.js';
import type { WorldEvent } from '../../world/storage/store.js';
import type { Edge } from '../../world/space/graph.js';
import type { Vector } from '../../base/vec.js';
import type { BookmarkChange } from './bookmark.js';
import type { LiveFrame } from './frames.js';
import type { Mark } from '../view/marks.js';
import type { Bounds, ChartLook, Colour, LayerLook, LinkLook, Shape, Study } from '../view/view.js';

export const PROTOCOL = 1;

/** The one message that a viewer gets. A part that has not changed is absent. */
export interface Update {
  /** First, and after each restart. */
  scene?: Scene;
  status: Status;
  /** Always whole. */
  frame?: LiveFrame;
  /** What goes with `frame`. */
  dress?: Styling;
  reading?: Sample;
  /** The samples that follow the first `from` of those sent before. */
  samples?: { from: number; more: readonly Sample[] };
  /** In answer to `table`: a sample for every tick, in the same way, until there are `total` or an `error`. */
  table?: { from: number; more: readonly Sample[]; total: number; error?: string };
  events?: readonly LoggedEvent[];
  /** Those of the frame's own tick, if that is in the past and the run is paused. */
  tickEvents?: readonly LoggedEvent[];
  inspection?: Inspection | null;
  /** The hash of the frame's snapshot, while the run is paused. */
  hash?: string;
  /** The same parts, of the run that this viewer forked. `null` ends the comparison. */
  fork?: Update | null;
  /** What it takes to come back here. `followBookmark` puts it together. */
  bookmark?: BookmarkChange;
  /** When the run ends, or (as `saved`) in answer to `save`. Its number is a digest of its content. */
  game?: Game & { number: number; saved?: boolean };
  /** Why requests or commands were refused. */
  notices?: string[];
}

/** An event, with the view's words for it. */
export type LoggedEvent = WorldEvent & { readonly text?: string };

/** What stays the same throughout a run. */
export interface Scene {
  readonly model: string;
  readonly about?: string;
  readonly tips?: readonly string[];
  /** By parameter. */
  readonly hints?: Readonly<Partial<Record<string, string>>>;
  readonly seed: string;
  readonly specs: Readonly<Record<string, FieldSpec>>;
  readonly params: Readonly<Record<string, unknown>>;
  /** The choices of the parameter `team.NAME`, for each team. */
  readonly strategies?: Readonly<Record<string, readonly string[]>>;
  /** The speed that suits the model. */
  readonly speed: number;
  readonly can: { readonly control: boolean; readonly restart: boolean };
  readonly obstacles: readonly Mark<Vector>[];
  /** The regions and roads of a space that was made from a map. */
  readonly basemap?: readonly Mark<Vector>[];
  readonly graph?: { edges: readonly Edge[]; layout?: readonly Vector[]; directed: boolean };
  readonly bounds?: Bounds;
  readonly layers: Readonly<Record<string, LayerLook>>;
  readonly links?: Readonly<Record<string, LinkLook>>;
  readonly charts: Readonly<Partial<Record<string, Colour | ChartLook>>>;
  /** The command that the arrow keys send, and the parameters under which it has an effect. */
  readonly keys?: { command: string; params: Readonly<Record<string, unknown>> };
  /** The view's verb for steering with half the direction, if it has one. */
  readonly gently?: string;
  readonly study?: Study;
  /** Whether this run repeats a recorded one. */
  readonly replay: boolean;
}

export interface Status {
  readonly playing: boolean;
  readonly done: boolean;
  /** Simulated seconds to a real one. */
  readonly speed: number;
  /** The earliest tick in the history, and the latest. */
  readonly ticks: readonly [number, number];
  /** The run's last tick, once it has ended. */
  readonly last?: number;
  /** At the end of a replay: whether it reached the recorded hash. */
  readonly exact?: boolean;
  /** At the end: what the view says happened. */
  readonly ending?: string;
  /** The tick that it is on its way to, by a replay that takes a while. */
  readonly seeking?: number;
  /** In a comparison: the tick on show, which one of the two runs may have ended before. */
  readonly tick?: number;
  /** For how many seconds the model has not answered. `stop` ends it. */
  readonly busy?: number;
  /** Whether the model was stopped. Any request that needs it starts it again. */
  readonly stopped?: boolean;
  readonly error?: Failure;
}

/** What went wrong in a model, and where. */
export interface Failure {
  readonly message: string;
  readonly tick?: number;
  readonly agent?: { kind: string; id: number };
  readonly place?: SourcePlace;
}

/** A line of the user's own code. Lines and columns count from 1. */
export interface SourcePlace {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly text: string;
}

/** A view, applied to one frame. */
export interface Styling {
  readonly kinds: Readonly<Record<string, KindStyle>>;
  readonly marks: readonly Mark[];
  /** In place of the scene's, once the run has changed those. */
  readonly obstacles?: Scene['obstacles'];
  readonly caption?: string;
  /** What the view's own code threw, and where. */
  readonly error?: string;
  readonly place?: SourcePlace;
}

export interface KindStyle {
  /** For the legend. */
  readonly name?: string;
  readonly note?: string;
  readonly shape: Shape;
  /** A radius for all, or for each. */
  readonly size: number | Float64Array | undefined;
  /** In seconds. */
  readonly trail: number | undefined;
  readonly colours: readonly Colour[];
  /** What each colour stands for. Absent for a gradient. */
  readonly names?: readonly string[];
  /** What a gradient stands for. */
  readonly scale?: string;
  /** Each agent's index among `colours`. */
  readonly groups?: Float64Array;
  readonly labels?: readonly string[];
}

/** What the charts show of one tick. */
export interface Sample {
  readonly tick: number;
  readonly time: number;
  readonly metrics: Readonly<Record<string, number>>;
  readonly teams: Readonly<Record<string, TeamReading>>;
}

export interface TeamReading {
  readonly strategy: string;
  /** For each rival team, the chance of each of its strategies. */
  readonly beliefs: Readonly<Record<string, Readonly<Record<string, number>>>>;
  /** By policy. */
  readonly scores: Readonly<Record<string, { mean: number; error?: number }>>;
  /** The payoff that it expects of each of its strategies. */
  readonly expected: Readonly<Record<string, { mean: number }>>;
}

/** The chosen agent at the frame's tick. Long or deep values are cut short. */
export interface Inspection {
  readonly id: number;
  /** Absent if it is not alive at this tick. */
  readonly kind?: string;
  readonly fields?: Readonly<Record<string, unknown>>;
  readonly memories?: Readonly<Record<string, unknown>>;
  /** Its latest turn. */
  readonly trace?: Trace;
  /** Its latest turn with a decision or, if it makes none, with an action. */
  readonly decision?: Trace & { readonly changes: readonly Change[] };
  /** What the view says of it. */
  readonly told?: string;
  /** The latest change to its fields. */
  readonly changed?: { readonly tick: number; readonly changes: readonly Change[] };
  /** How many ticks up to this one were searched for those. */
  readonly searched: number;
  /** The way from the agent to each thing that it sensed in that turn. */
  readonly sensed: readonly Vector[];
  /** The outline of what the terrain lets it see. */
  readonly sight?: readonly Vector[];
  /** Its recent turns: what left each operator, in a few words, or `null` for nothing. */
  readonly marbles: readonly {
    tick: number;
    steps: { id: number; operator: string; value: string | null }[];
  }[];
}

export interface Change {
  readonly field: string;
  readonly from: unknown;
  readonly to: unknown;
}

/** All that it takes to replay a run, and how the run came out. */
export interface Game {
  readonly seed: string;
  readonly params: Readonly<Record<string, unknown>>;
  readonly commands: readonly Command[];
  readonly ticks: number;
  readonly hash: string;
  readonly metrics?: Readonly<Record<string, number>>;
}

/** The file that the viewer exports, and that `pincer view` replays. */
export interface GamesFile {
  readonly format: 'pincer-games';
  readonly version: 1;
  readonly model: string;
  readonly games: readonly Game[];
}
