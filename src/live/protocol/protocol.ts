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
import type { Bounds, ChartLook, LayerLook, LinkLook, Study } from '../view/view.js';
import type { Shape } from '../view/look.js';
import type { Colour } from '../view/colours.js';

/** The version of the wire protocol, which is the first number in every binary message. */
export const PROTOCOL = 1;

/** The one message that a viewer gets. A part that has not changed is absent. */
export interface Update {
  /** What stays the same throughout the run. It is sent first, and after each restart. */
  scene?: Scene;
  /** Where the run stands. Every update has it. */
  status: Status;
  /** The world at the tick on show. It is always whole, and never a difference from the last. */
  frame?: LiveFrame;
  /** How to draw `frame`: its colours, shapes, labels and marks. */
  dress?: Styling;
  /** The metrics and teams at the frame's tick. */
  reading?: Sample;
  /** The samples that follow the first `from` of those sent before. */
  samples?: { from: number; more: readonly Sample[] };
  /** In answer to `table`: a sample for every tick, in the same way, until there are `total` or an `error`. */
  table?: { from: number; more: readonly Sample[]; total: number; error?: string };
  /** The events since the last update. */
  events?: readonly LoggedEvent[];
  /** Those of the frame's own tick, if that is in the past and the run is paused. */
  tickEvents?: readonly LoggedEvent[];
  /** The chosen agent at the frame's tick, or `null` if none is chosen. */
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
  /** The model's name. */
  readonly model: string;
  readonly about?: string;
  readonly tips?: readonly string[];
  /** The view's few words for each parameter. */
  readonly hints?: Readonly<Partial<Record<string, string>>>;
  /** The run's seed. */
  readonly seed: string;
  /** How each of the model's parameters is declared. */
  readonly specs: Readonly<Record<string, FieldSpec>>;
  /** The value of each parameter in this run. */
  readonly params: Readonly<Record<string, unknown>>;
  /** The choices of the parameter `team.NAME`, for each team. */
  readonly strategies?: Readonly<Record<string, readonly string[]>>;
  /** The speed that suits the model. */
  readonly speed: number;
  /** Whether viewers may play and pause the run, and whether they may restart it. */
  readonly can: { readonly control: boolean; readonly restart: boolean };
  /** The terrain with which the run begins. */
  readonly obstacles: readonly Mark<Vector>[];
  /** The regions and roads of a space that was made from a map. */
  readonly basemap?: readonly Mark<Vector>[];
  /** The edges of a space that is a graph, and its nodes' places if it has any. */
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

/** Whether a run plays, how far it has got, and what has gone wrong with it. */
export interface Status {
  /** Whether the tick on show moves on by itself. */
  readonly playing: boolean;
  /** Whether the run has ended. */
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
  /** Why the run failed, or why an edit of its model did not load. */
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

/** How the agents of one kind are drawn in one frame. */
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

/** What the Teams panel shows of one team at one tick. */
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
  /** Whether a replay is still on its way to this tick. The frame comes again with what that finds. */
  readonly pending?: boolean;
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

/** A field's value before and after one tick. */
export interface Change {
  readonly field: string;
  readonly from: unknown;
  readonly to: unknown;
}

/** All that it takes to replay a run, and how the run came out. */
export interface Game {
  /** The run's seed. */
  readonly seed: string;
  /** The value of each parameter. */
  readonly params: Readonly<Record<string, unknown>>;
  /** The commands that were carried out, each with its tick. */
  readonly commands: readonly Command[];
  /** The tick at which it ended, or was saved. */
  readonly ticks: number;
  /** The hash of the snapshot at that tick. */
  readonly hash: string;
  /** The model's metrics at that tick. */
  readonly metrics?: Readonly<Record<string, number>>;
}

/** The file that the viewer exports, and that `pincer view` replays. */
export interface GamesFile {
  readonly format: 'pincer-games';
  readonly version: 1;
  readonly model: string;
  readonly games: readonly Game[];
}
