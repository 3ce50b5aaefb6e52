export { FlipbookPlayerElement, type FlipbookPlayerEventMap } from "./element/index.js";
export { FlipbookError, type ErrorCode } from "./error.js";
export type * from "./events.js";
export { Flipbook } from "./flipbook.js";
export type * from "./options.js";
export type * from "./types.js";
