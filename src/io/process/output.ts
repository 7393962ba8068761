/** Enough for the JSON or TAP of some tens of thousands of tests. */
const MAX_BYTES = 32 * 1024 * 1024;
/** Leaves room for the note that marks the cut. */
const NOTE_BYTES = 64;

/** Keeps the start and the end of a stream of any length. */
export function cappedOutput(maxBytes: number = MAX_BYTES): { add(chunk: Buffer): void; text(): string } {
  const headBytes = Math.floor((maxBytes * 3) / 8);
  const tailBytes = maxBytes - headBytes - NOTE_BYTES;
  // Pages that are never written take no memory.
  const kept = Buffer.allocUnsafeSlow(headBytes + tailBytes);
  const ring = kept.subarray(headBytes);
  let total = 0;
  const nextPlace = (): number => (total < headBytes ? total : headBytes + ((total - headBytes) % tailBytes));
  return {
    add(chunk) {
      for (let from = 0; from < chunk.length; ) {
        const copied = chunk.copy(kept, nextPlace(), from);
        from += copied;
        total += copied;
      }
    },
    text() {
      if (total <= kept.length) return kept.toString('utf8', 0, total);
      const oldest = nextPlace() - headBytes;
      const tail = Buffer.concat([ring.subarray(oldest), ring.subarray(0, oldest)]);
      return `${kept.toString('utf8', 0, headBytes)}\n[… ${total - kept.length} bytes left out …]\n${tail}`;
    },
  };
}
