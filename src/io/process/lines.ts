const NEWLINE = 10;

/** Splits a stream into lines. One longer than `maxBytes` is dropped, so memory does not grow with the stream. */
export function lineReader(maxBytes: number, onLine: (line: string) => void): (chunk: Buffer) => void {
  let parts: Buffer[] = [];
  let size = 0;
  const hold = (part: Buffer): void => {
    size += part.length;
    if (size <= maxBytes) parts.push(part);
    else parts = [];
  };
  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; start = end + 1, end = chunk.indexOf(NEWLINE, start)) {
      hold(chunk.subarray(start, end));
      if (size <= maxBytes) onLine(Buffer.concat(parts).toString());
      parts = [];
      size = 0;
    }
    hold(chunk.subarray(start));
  };
}
