import { answer, type Hook } from './answer.ts';

const MAX_INPUT_BYTES = 64 * 1024 * 1024;
const INPUT_TIMEOUT_MS = 5000;

/** Reads one JSON value. If the host leaves stdin open, what has come by the time limit is taken as all of it. */
function readInput(): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const finish = (): void => {
      clearTimeout(timer);
      process.stdin.destroy();
      try {
        if (size > MAX_INPUT_BYTES) throw new Error(`it is larger than the limit of ${MAX_INPUT_BYTES} bytes`);
        resolve(JSON.parse(new TextDecoder().decode(Buffer.concat(chunks))));
      } catch (error) {
        reject(
          new Error(
            `The hook’s input cannot be read: ${error instanceof SyntaxError ? 'it is not one JSON object' : (error as Error).message}.`,
          ),
        );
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

export function serve(hook: Hook): void {
  void answer(hook, readInput, process.env).then((output) => output && process.stdout.write(JSON.stringify(output)));
}
