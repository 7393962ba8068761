const MAX_BYTES = 64 * 1024;
const HEAD_BYTES = 24 * 1024;
/** Leaves room for the note that marks the cut. */
const TAIL_BYTES = MAX_BYTES - HEAD_BYTES - 64;

/** Keeps the start and the end of a stream of any length. */
export function cappedOutput(): { add(chunk: Buffer): void; text(): string } {
  const kept = Buffer.alloc(HEAD_BYTES + TAIL_BYTES);
  const tail = kept.subarray(HEAD_BYTES);
  let total = 0;
  return {
    add(chunk) {
      const fitted = total < kept.length ? chunk.copy(kept, total) : 0;
      const rest = chunk.subarray(fitted).subarray(-TAIL_BYTES);
      tail.copyWithin(0, rest.length);
      rest.copy(tail, TAIL_BYTES - rest.length);
      total += chunk.length;
    },
    text() {
      if (total <= kept.length) return kept.toString('utf8', 0, total);
      return `${kept.toString('utf8', 0, HEAD_BYTES)}\n[… ${total - kept.length} bytes left out …]\n${tail}`;
    },
  };
}
