import { systemMessageIn } from '../../src/scripted/events.ts';
import {
  handoff,
  obedient,
  openSession,
  readEvents,
  report,
  runClaude,
  sampleProject,
  write,
} from '../support/index.ts';

export const ENTER = '/enter-mission --plan plan.json';

/** A feature that is done when `<id>.txt` exists. With no `files`, it runs alone. */
export const step = (id, more = {}) => ({ id, description: `Make ${id}.txt`, check: `test -f ${id}.txt`, ...more });

export const stepAside = (id, more = {}) => step(id, { files: [`${id}.txt`], ...more });

export function* maker({ features: [id], attempt }) {
  yield write(`${id}.txt`, `${id} ${attempt}\n`);
  yield handoff({ summary: `Made ${id}.` });
}

export function* approver() {
  yield report();
}

export const castWith = (cast = {}) => ({ main: obedient(), worker: maker, validator: approver, ...cast });

export const projectWith = (plan, files = {}) =>
  sampleProject({ 'plan.json': JSON.stringify({ goal: 'Make the files', ...plan }), ...files });

export const play = (cwd, cast = {}, options = {}) =>
  runClaude({ cwd, prompt: ENTER, cast: castWith(cast), ...options });

export async function sessionOn(cwd, cast = {}, options = {}) {
  const session = await openSession({ cwd, cast: castWith(cast), ...options });
  return {
    ...session,
    /** Sends a prompt, and waits until the mission has paused or completed. */
    async say(prompt) {
      const before = session.events.length;
      await session.send(prompt);
      await session.until(() => {
        const news = session.events.slice(before);
        const rest = news.findIndex((event) =>
          /\[MISSION\] (?:Paused|[✓!] Complete)/.test(systemMessageIn(event) ?? ''),
        );
        return rest >= 0 && news.slice(rest).some(({ type }) => type === 'result');
      });
    },
  };
}

export const grants = (cwd) => readEvents(cwd, 'leased').map(({ grant }) => grant);

/** The features that each agent of this role was given, in order. */
export const given = (cwd, role = 'worker') =>
  grants(cwd).flatMap((grant) => (grant.role === role ? grant.features.join('+') : []));

export const asked = (cwd) => readEvents(cwd, 'asked').map(({ question }) => question);

/** The briefs that reached the model for this feature, in order. */
export const briefs = ({ requests }, role, id) =>
  requests
    .filter(({ actor, features }) => actor === role && features.includes(id))
    .flatMap(({ text }) => text.match(/^\[MISSION BRIEF\].*?^End with/ms) ?? []);
