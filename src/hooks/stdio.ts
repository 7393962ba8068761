import { readSync, writeSync } from 'node:fs';

const MAX_INPUT_BYTES = 64 * 1024 * 1024;
const FIRST_READ_BYTES = 256 * 1024;
const INPUT_TIMEOUT_MS = 5000;

// Setting up Node's streams takes a fifth of a short hook's time, so they are used only when one plain call won't do.

const parse = (bytes: Buffer): unknown => JSON.parse(new TextDecoder().decode(bytes));

/** Reads one JSON value. If the host leaves stdin open, what has come by the time limit is taken as all of it. */
export async function readInput(): Promise<unknown> {
  const first = Buffer.allocUnsafe(FIRST_READ_BYTES);
  let size = 0;
  try {
    size = readSync(0, first);
    return parse(first.subarray(0, size));
  } catch {
    return readRest(first.subarray(0, size));
  }
}

function readRest(first: Buffer): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const chunks = [first];
    let size = first.length;
    const finish = (): void => {
      clearTimeout(timer);
      process.stdin.destroy();
      try {
        if (size > MAX_INPUT_BYTES) throw new Error(`it is larger than the limit of ${MAX_INPUT_BYTES} bytes`);
        resolve(parse(Buffer.concat(chunks)));
      } catch (error) {
        const cause = error instanceof SyntaxError ? 'it is not one JSON object' : (error as Error).message;
        reject(new Error(`The hook’s input cannot be read: ${cause}.`));
      }
    };
    const timer = setTimeout(finish, INPUT_TIMEOUT_MS);
    process.stdin
      .on('end', finish)
      .on('error', finish)
      .on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size > MAX_INPUT_BYTES) finish();
        else chunks.push(chunk);
      });
  });
}

export function writeOutput(text: string): void {
  const bytes = Buffer.from(text);
  let written = 0;
  try {
    written = writeSync(1, bytes);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
  }
  if (written < bytes.length) process.stdout.write(bytes.subarray(written));
}
