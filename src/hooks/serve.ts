import { answer, type Hook } from './respond.ts';
import { readInput, writeOutput } from './stdio.ts';

export function serve(hook: Hook): void {
  void answer(hook, readInput, process.env).then((output) => output && writeOutput(JSON.stringify(output)));
}
