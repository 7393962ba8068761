import { posix } from 'node:path';
import type { ToolUse } from '../host/transcript.ts';

// These are signs, for a validator that forgets. Where a command could be a use of the product, it counts as one.

/** What stands before the name of the thing that is run: launchers, their flags, variables and numbers. */
const LAUNCHER =
  /^(?:-.*|\w+=.*|[\d.]+[sm]?|do|then|env|exec|time|timeout|nohup|setsid|xvfb-run|(?:ba|z)?sh|pwsh|node|tsx|deno|bunx?|npm|npx|pnpm|yarn|run|python[\d.]*|py|uv|poetry|pipenv|ruby|bundle|php|java|make|just)$/;
const RUNS_ITS_PACKAGE = /\b(?:cargo|go|dotnet|swift) run\b/;
const ONLY_LOOKS =
  /^(?:cd|ls|pwd|cat|head|tail|tee|grep|rg|sed|find|wc|echo|printf|sleep|wait|kill|ps|mkdir|git|true|done|fi)$/;
const LOCAL_ADDRESS = /\b(?:localhost|127\.0\.0\.1|0\.0\.0\.0)\b|\[::1\]|file:\/\//;
const BROWSER = /browser|chrom(?:e|ium)|firefox|playwright|puppeteer|cypress|selenium/i;

/** One simple command. `name` is what it runs, such as `start` for `npm run start` and `cli.js` for `node bin/cli.js add`. */
type Step = { text: string; name: string; inBackground: boolean };

function stepsIn(command: string, inBackground = false): Step[] {
  const parts = command.replace(/\d?>&\d?|&>/g, '>').matchAll(/([^;&|\n()]+)\)?(&(?!&))?/g);
  return [...parts].flatMap(([, part = '', ampersand]) => {
    const words = part.replace(/["']/g, '').trim().split(/\s+/);
    const named = words
      .map((word) => (word.includes('=') ? word : posix.basename(word)))
      .find((word) => !LAUNCHER.test(word));
    const name = RUNS_ITS_PACKAGE.exec(part)?.[0] ?? named ?? words.at(-1);
    return name && !/^[<>#]/.test(name) && !ONLY_LOOKS.test(name)
      ? { text: part.trim(), name, inBackground: inBackground || ampersand !== undefined }
      : [];
  });
}

/** Whatever `start` does first, such as a build, only prepares for its last step. */
const productIn = (start: string): string | undefined => stepsIn(start).at(-1)?.name;

export const startsProduct = (command: string, start: string): boolean =>
  stepsIn(command).some(({ name }) => name === productIn(start));

/** A product that was started in the background is used only by what follows, and the plan's checks are no such use. */
export function showsUse(uses: ToolUse[], start: string, checks: string[]): boolean {
  if (uses.some(({ name }) => BROWSER.test(name))) return true;
  const product = productIn(start);
  const ofChecks = new Set(checks.flatMap((check) => stepsIn(check)).map(({ text }) => text));
  let isUp = false;
  for (const { name, text, inBackground } of uses.flatMap((use) => stepsIn(use.command ?? '', use.inBackground))) {
    if (name === product && inBackground) isUp = true;
    else if (name === product || LOCAL_ADDRESS.test(text) || (isUp && !ofChecks.has(text))) return true;
  }
  return product === undefined && uses.some(({ command }) => command?.includes(start));
}
