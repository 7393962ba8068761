import { redact, secretsIn } from '../engine/secrets/redact.ts';
import { clip, duration } from '../engine/wording.ts';
import type { Env } from '../io/project.ts';
import { plain } from '../views/plain.ts';
import { pulseText } from '../views/run.ts';
import type { Audience } from './run.ts';

const ERASE_LINE = '\r\x1b[K';

export type Screen = Audience & { clear: () => void };

/** Progress as JSON lines or plain ones. A terminal also gets a last line that is kept up to date. */
export function screenOn(out: NodeJS.WriteStream, env: Env, json: boolean, secrets = () => secretsIn(env)): Screen {
  const live = !json && out.isTTY && env.TERM !== 'dumb';
  const started = Date.now();
  let shown = '';
  const show = (line: string): void => {
    if (line !== shown) out.write(`${ERASE_LINE}${line}`);
    shown = line;
  };
  return {
    tell(progress) {
      show('');
      const text = plain(redact(progress.text, secrets()));
      const now = new Date();
      const timed = `${duration(now.getTime() - started).padStart(7)}  ${text.replaceAll('\n', '\n         ')}`;
      out.write(`${json ? JSON.stringify({ at: now, ...progress, text }) : timed}\n`);
    },
    pulse(m) {
      if (live) show(clip(plain(pulseText(m, Date.now())), Math.max(20, out.columns - 1)));
    },
    clear: () => show(''),
  };
}
