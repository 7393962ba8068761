import type { Command, Word } from './syntax.ts';

/** The script of `sh -c '…'`, if it is plain text. */
export function innerScript(command: Command): Word | undefined {
  const words = command.args.filter((word) => word.type === 'Word');
  const flag = words.findIndex(({ value }) => /^-[a-z]*c$/.test(value));
  const script = flag >= 0 && /(?:^|\/)(?:ba|da|z)?sh$/.test(command.name?.value ?? '') && words[flag + 1];
  return script && (/^'[^']*'$/.test(script.text) || !/[$`]/.test(script.text)) ? script : undefined;
}
