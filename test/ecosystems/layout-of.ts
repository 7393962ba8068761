import { surveyFiles } from '../../src/app/workspace/survey.ts';

/** The layout of a project with these files, given as paths or as paths with their texts. */
export async function layoutOf(files: string[] | Record<string, string>) {
  const paths = Array.isArray(files) ? files : Object.keys(files);
  return { survey: await surveyFiles(paths, async (path) => files[path] ?? '') };
}
