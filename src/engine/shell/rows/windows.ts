import { inFolder, type Rows } from '../call.ts';
import { followPowerShell } from '../powershell/follow.ts';
import { subshell } from '../scope.ts';

const VALUED = /^-(?:ex\w*|ep|wo\w*|wd|w|wi\w*|o|of|ou\w*|if|inp\w*|config\w*|settings\w*)$/i;

/** PowerShell takes any start of an option's name, in any case. */
const abbreviates = (arg: string, name: string): boolean =>
  /^-+\w/.test(arg) && name.startsWith(arg.replace(/^-+/, '').toLowerCase());

export const WINDOWS: Rows = {
  'pwsh powershell': ({ args, stdin, scope, start }) => {
    const at = args.findIndex(
      (arg, index) =>
        !VALUED.test(args[index - 1] ?? '') &&
        (!/^-./.test(arg) || ['command', 'file', 'encodedcommand'].some((name) => abbreviates(arg, name))),
    );
    const [first = '-', ...rest] = at < 0 ? [] : args.slice(at);
    const folders = args.filter((_, index) => index < at && /^-(?:wd|wo\w*)$/i.test(args[index - 1] ?? ''));
    const shell = { scope: inFolder(subshell(scope), folders), start };
    if (abbreviates(first, 'encodedcommand')) {
      return followPowerShell(Buffer.from(rest[0] ?? '', 'base64').toString('utf16le'), shell);
    }
    const text = (/^-./.test(first) ? rest : [first, ...rest]).join(' ');
    return followPowerShell(text === '-' ? stdin : text, shell);
  },
  // The commands that matter here have the same names in PowerShell, less switches such as `/q`.
  cmd: ({ args, scope, start }) => {
    const line = args.slice(args.findIndex((arg) => /^\/+[ck]$/i.test(arg)) + 1).join(' ');
    const plain = line.replace(/ \/+[a-z](?= |$)/gi, '').replace(/> ?nul\b/gi, '>$$null');
    return followPowerShell(plain, { scope: subshell(scope), start });
  },
};
