// How many files make another way of storing them worth while.

/** From this many on, one pack is far quicker to write than an object file for each. */
export const PACK_FROM = 500;

/** Fewer are stored in well under a second, so their snapshots need not depend on the project's repository. */
export const BORROW_FROM = 2000;
