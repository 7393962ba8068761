import { vi } from 'vitest';
import type { Cast } from '../../src/scripted/cast.ts';
import { installedClaude } from '../../src/scripted/host.ts';
import { type LaunchOptions, launch } from '../../src/scripted/launch.ts';
import { type ScriptedModel, startModel } from '../../src/scripted/model.ts';
import { withDiligentValidators } from './diligent.ts';
import { afterFile, ROOT, scratch } from './scratch.ts';

/** Give a `cast`, or a `model` from `scriptedModel` to carry the same actors through several launches. */
export type ClaudeOptions = Partial<LaunchOptions> & { cwd: string; cast?: Cast; model?: ScriptedModel };

export const CLAUDE = installedClaude(ROOT);

export async function scriptedModel(cast: Cast) {
  const model = await startModel(withDiligentValidators(cast));
  afterFile(model.close);
  return model;
}

export const withDefaults = async (options: ClaudeOptions) => ({
  binary: CLAUDE,
  plugins: [ROOT],
  ...options,
  home: options.home ?? scratch(),
  model: options.model ?? (await scriptedModel(options.cast ?? {})),
});

/** Polls until `probe` gives something truthy. An actor's error ends the wait at once. */
export async function until<Value>(probe: () => Value, model?: ScriptedModel, timeout = 60_000) {
  const value = await vi.waitUntil(() => model?.failure.aborted || probe(), { timeout, interval: 25 });
  model?.failure.throwIfAborted();
  return value as NonNullable<Value>;
}

export async function startClaude(options: ClaudeOptions) {
  const { model, ...settings } = await withDefaults(options);
  const claude = launch(model, settings);
  const ended = claude.done.catch(() => {});
  afterFile(() => {
    claude.kill();
    return ended;
  });
  return { ...claude, model, home: settings.home };
}

export const runClaude = async (options: ClaudeOptions & { prompt: string }) => (await startClaude(options)).done;

/** One host process that takes several prompts, `/clear` and `/compact` among them. */
export async function openSession(options: Omit<ClaudeOptions, 'prompt'>) {
  const claude = await startClaude(options);
  return {
    ...claude,
    /** Resolves with the next `result` event. Agents may still run then: wait for them with `until`. */
    send(prompt: string) {
      const earlier = claude.events.length;
      claude.send(prompt);
      return until(() => claude.events.slice(earlier).find(({ type }) => type === 'result'), claude.model, 150_000);
    },
    until: <Value>(probe: () => Value) => until(probe, claude.model),
    close() {
      claude.end();
      return claude.done;
    },
  };
}
