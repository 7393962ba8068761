import { accessSync, constants, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeLayout, layoutNow } from '../app/session/layout-now.ts';
import { damageText, peek } from '../app/store/open.ts';
import type { Parsed } from '../engine/document/parsed.ts';
import { OLDEST_NODE } from '../engine/oldest-node.ts';
import { secretsIn } from '../engine/secrets/redact.ts';
import type { Resolved } from '../engine/settings/resolve.ts';
import type { Settings } from '../engine/settings/settings.ts';
import { oneLine } from '../engine/wording.ts';
import { readScratch } from '../io/files/scratch-file.ts';
import { askJev } from '../io/jev/client.ts';
import { jevKey } from '../io/jev/key.ts';
import { findProgram } from '../io/process/find-program.ts';
import { run } from '../io/process/spawn.ts';
import type { Project } from '../io/project.ts';

/** A `note` is worth knowing, and stops no mission. */
export type Finding = { name: string; state: 'ok' | 'note' | 'FAIL'; text: string };

const TESTED_CLAUDE = '2.1.358';
const VERSION_TIMEOUT_MS = 30_000;
const JEV_DEADLINE_MS = 10_000;

export const verdict = (name: string, holds: boolean, good: string, bad: string): Finding =>
  holds ? { name, state: 'ok', text: good } : { name, state: 'FAIL', text: bad };

const isOlder = (version: string, than: string): boolean => version.localeCompare(than, 'en', { numeric: true }) < 0;

async function versionOf({ root, env }: Project, program: string): Promise<string | undefined> {
  const path = findProgram(program, root, env);
  if (!path) return undefined;
  const finished = await run(path, ['--version'], { env, timeoutMs: VERSION_TIMEOUT_MS }).catch(() => undefined);
  return finished?.ok ? finished.stdout.toString().match(/\d+(?:\.\d+)+/)?.[0] : undefined;
}

/** The one on PATH, which runs the hooks, whichever runs this command. */
export async function checkNode(project: Project): Promise<Finding> {
  const version = await versionOf(project, 'node');
  const mend = `The hooks need ${OLDEST_NODE} or newer on PATH, which has ${version ?? 'none'}.`;
  return verdict('Node', !!version && !isOlder(version, OLDEST_NODE), version ?? '', mend);
}

export async function checkGit(project: Project): Promise<Finding> {
  const version = await versionOf(project, 'git');
  return verdict('git', !!version, version ?? '', 'It is not on PATH, and snapshots need it. Install git.');
}

export async function checkClaude(project: Project, found: Parsed<{ binary: string }>): Promise<Finding> {
  const name = 'Claude Code';
  if (!found.ok) return { name, state: 'FAIL', text: found.problems.join(' ') };
  const { binary } = found.value;
  const version = await versionOf(project, binary);
  if (version && isOlder(version, TESTED_CLAUDE))
    return { name, state: 'note', text: `${version} is older than ${TESTED_CLAUDE}, which Mission is tested on.` };
  return verdict(name, !!version, `${version} at ${binary}`, `${binary} gave no version. Install it again.`);
}

/** The scripted mission has a home of its own, so it cannot show what the person's settings switch off. */
export function checkHostSettings({ root, home, env }: Project): Finding {
  const files = [
    join(root, '.claude/settings.local.json'),
    join(root, '.claude/settings.json'),
    join(env.CLAUDE_CONFIG_DIR ?? join(home, '.claude'), 'settings.json'),
  ].map((path) => ({ path, ...readScratch<{ disableAllHooks?: boolean; enabledPlugins?: object }>(path) }));
  const name = 'Plugin';
  const deciding = files.find(({ disableAllHooks }) => disableAllHooks !== undefined);
  if (deciding?.disableAllHooks)
    return { name, state: 'FAIL', text: `${deciding.path} sets disableAllHooks, so nothing is guarded. Take it out.` };
  const plugins = files.flatMap(({ enabledPlugins }) => Object.entries(enabledPlugins ?? {}));
  const [id, enabled] = plugins.find(([each]) => each.startsWith('mission@')) ?? [];
  const mend = 'Not enabled in Claude Code. `mission run` loads it by itself; for /enter-mission, see docs/install.md.';
  return enabled ? { name, state: 'ok', text: `${id} is enabled` } : { name, state: 'note', text: mend };
}

export function checkSettings(resolved: Parsed<Resolved>): Finding {
  const name = 'Settings';
  if (!resolved.ok) return { name, state: 'FAIL', text: resolved.problems.join('\n') };
  const { ignored } = resolved.value;
  return ignored.length ? { name, state: 'note', text: ignored.join('\n') } : { name, state: 'ok', text: 'sound' };
}

function requireWritable(path: string): void {
  if (existsSync(path)) accessSync(path, constants.W_OK);
  else requireWritable(dirname(path));
}

export async function checkRecords(project: Project): Promise<Finding> {
  const name = 'Records';
  try {
    for (const folder of [project.dir, project.store]) requireWritable(folder);
    const { damage } = await peek(project);
    return verdict(name, !damage, `${project.dir} can be used`, damage ? damageText(damage) : '');
  } catch (error) {
    return { name, state: 'FAIL', text: `${(error as Error).message}. Mend the folder or its permissions.` };
  }
}

export async function checkProject(project: Project, settings: Settings): Promise<Finding> {
  const name = 'Project';
  try {
    const layout = await layoutNow(project, settings);
    const isKnown = layout.testGlobs || layout.survey?.packages.length;
    return { name, state: isKnown ? 'ok' : 'note', text: describeLayout(project, layout, settings) };
  } catch (error) {
    return { name, state: 'FAIL', text: `It could not be surveyed: ${(error as Error).message}` };
  }
}

export async function checkJev({ env }: Project, resolved: Parsed<Resolved>, live: boolean): Promise<Finding> {
  const name = 'Jev';
  const key = jevKey(env);
  if (!key) {
    const text = 'No key in JEV_API_KEY or TYPESAFE_API_KEY. One set as the plugin’s option reaches only the hooks.';
    return { name, state: live ? 'FAIL' : 'note', text: `${text} Without a key, checks alone decide.` };
  }
  if (!live) return { name, state: 'ok', text: 'A key is set. --live tries it.' };
  const { baseUrl, model } = resolved.ok ? resolved.value.settings.jev : {};
  if (!baseUrl || !model) return { name, state: 'FAIL', text: 'It was not called. Mend the settings first.' };
  const reply = await askJev({
    baseUrl,
    key,
    model,
    state: { check: 'npm test', exitCode: 0 },
    questions: { passed: { type: 'noul', instructions: 'Did the check pass?' } },
    secrets: secretsIn(env),
    deadlineMs: JEV_DEADLINE_MS,
  });
  return reply.ok
    ? { name, state: 'ok', text: `${reply.model} answered in ${reply.ms} ms` }
    : { name, state: 'FAIL', text: oneLine(`No answer (${reply.cause}): ${reply.detail}`, 400) };
}
