import type { Cast } from './cast.ts';
import { type LaunchOptions, launch, type Run } from './launch.ts';
import { type Exchange, startModel } from './model.ts';

export type PlayOptions = LaunchOptions & { prompt: string; cast: Cast; onExchange?: (exchange: Exchange) => void };

/** Plays one prompt to its end in the real Claude Code. */
export async function playScript(options: PlayOptions): Promise<Run> {
  const model = await startModel(options.cast, options.onExchange);
  try {
    return await launch(model, options).done;
  } finally {
    model.close();
  }
}
