/** What kind of thing went wrong. */
export type ErrorCode =
  | "not-found"
  | "io"
  | "invalid"
  | "unsupported"
  | "limit"
  | "usage"
  | "cancelled";

/** Its `message` is ready to show: it names the file, the place in it and the cause. */
export class FlipbookError extends Error {
  override readonly name = "FlipbookError";

  constructor(
    readonly code: ErrorCode,
    /** One sentence. */
    readonly reason: string,
    /** A path in the pack, or an address; may be empty. */
    readonly file = "",
    /** Such as "tracks[2].ease"; may be empty. */
    readonly place = "",
  ) {
    super([file, place, reason].filter((part) => part !== "").join(": "));
  }
}
