export const MAX_CHARACTERS = 2_000_000;
export const MAX_NESTING = 64;
/** A step is a command, a word, or a hundred characters of expanded text. */
export const MAX_STEPS = 200_000;
export const MAX_PATHS = 5000;

export type Limit = 'size' | 'nesting' | 'steps' | 'paths';

/** Unwinds the analysis from any depth. It never leaves `analyse`. */
export class PastLimit extends Error {
  readonly limit: Limit;

  constructor(limit: Limit) {
    super(`past the ${limit} limit`);
    this.limit = limit;
  }
}
