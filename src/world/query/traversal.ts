/** A way along links with any fields. */
export interface AnyVia {
  readonly reversed: AnyVia;
  readonly eitherWay: AnyVia;
}

/**
 * What the `via` of a query takes. `links/via.ts` has the one subclass. Queries know only this class,
 * so a program that declares no links bundles none of their code.
 */
export abstract class Traversal {
  /** @internal As `Search.gather`, among the agents that this leads to. */
  abstract $gather(
    search: object,
    table: object,
    criteria: object,
    measure: boolean,
    ranked: boolean,
  ): void;
}
