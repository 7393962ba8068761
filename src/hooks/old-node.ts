import { readFileSync } from 'node:fs';
import { OLDEST_NODE } from '../engine/oldest-node.ts';
import { onFailure } from './failure.ts';

// The bundler runs this in place of any program that a Node too old has started, so it must use nothing recent.

const cause = `Mission needs Node ${OLDEST_NODE} or newer on PATH, and found ${process.versions.node}. Install a newer one, then start again.`;

/** `program` is the built file's path in the plugin. */
export function refuse(program: string): void {
  if (program.startsWith('hooks/')) {
    const payload = JSON.parse(readFileSync(0, 'utf8'));
    const output = onFailure(program === 'hooks/phase-guard.cjs', payload, process.env, cause);
    if (output) console.log(JSON.stringify(output));
  } else {
    console.error(cause);
    process.exitCode = 1;
  }
}
