import { read, writeSync } from 'node:fs';

const MAX_INPUT_BYTES = 64 * 1024 * 1024;
const FIRST_READ_BYTES = 256 * 1024;
const INPUT_TIMEOUT_MS = 5000;

// Setting up Node's streams takes a fifth of a short hook's time, so they are used only when one plain call won't do.

const parse = (bytes: Buffer): unknown => JSON.parse(new TextDecoder().decode(bytes));

/** Reads one JSON value. If the host leaves stdin open, what has come by the time limit is taken as all of it. */
export async function readInput(): Promise<unknown> {
  const first = await readFirst();
  try {
    return parse(first);
  } catch {
    return readRest(first);
  }
}

function readFirst(): Promise<Buffer> {
  const buffer = Buffer.allocUnsafe(FIRST_READ_BYTES);
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new Error('The hook’s input cannot be read: none came.'));
      // Node cannot exit while a read is waiting. By then the refusal has been written.
      setImmediate(() => process.kill(process.pid));
    }, INPUT_TIMEOUT_MS);
    read(0, buffer, 0, buffer.length, null, (error, size) => {
      clearTimeout(timer);
      resolve(buffer.subarray(0, error ? 0 : size));
    });
  });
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
