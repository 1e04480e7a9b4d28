import type { SourcePlace } from '../../protocol/protocol.js';
import type { ByteStore } from '../history/byte-store.js';

/** Finds the line of the user's code that an error came from. */
export type Locate = (error: unknown) => SourcePlace | undefined;

/** What Node gives a hub, and a browser's worker goes without. */
export interface Platform {
  readonly locate?: Locate;
  /** Makes room for an archive of ticks. By default that is in blobs. */
  readonly openStore?: () => ByteStore;
}
