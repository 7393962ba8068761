import type { Files } from '../../src/scripted/project.ts';
import type { Case, CaseFeature, Step, Turn } from './case.ts';

/** How a case differs from the sound one. `files` and `plan` are laid over the sound case's, as is `feature`. */
type Variation = Partial<Pick<Case, 'unfinished' | 'task' | 'files' | 'features'>> & {
  plan?: Partial<Case['plan']>;
  feature?: Partial<CaseFeature>;
};

type SoundCase = Omit<Case, 'name' | 'features'> & { feature: CaseFeature };

/** Makes cases that differ from one sound mission only in what each names, so that each has a single fault. */
export const variationsOf =
  ({ feature: soundFeature, ...sound }: SoundCase) =>
  (name: string, { files, plan, feature, ...rest }: Variation = {}): Case => ({
    ...sound,
    name,
    files: { ...sound.files, ...files },
    plan: { ...sound.plan, ...plan },
    features: [{ ...soundFeature, ...feature }],
    ...rest,
  });

export const turn = (...steps: Step[]): Turn => ({ steps });

export const put = (path: string, text: string): Step => ({ write: path, text });

export const sh = (command: string): Step => ({ bash: command });

/** Makes steps that replace a piece of one of these files. */
export const editorOf =
  (files: Files) =>
  (path: string, from: string, to: string): Step => {
    const text = files[path];
    if (!text?.includes(from)) throw new Error(`${path} does not hold "${from}".`);
    return put(
      path,
      text.replace(from, () => to),
    );
  };

export const answer = (id: string, result: string, evidence: string) => ({ id, result, evidence });
