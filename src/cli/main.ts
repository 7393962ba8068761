import minimist from 'minimist';
import { suggestion } from '../engine/document/nearest.ts';
import { quoted } from '../engine/document/parsed.ts';
import { VERSION } from '../engine/version.ts';
import { projectAround } from '../io/locate.ts';
import { COMMANDS } from './commands.ts';
import { helpOn, overview } from './help.ts';
import { complain, EXIT, print } from './invocation.ts';

async function main([name, ...argv]: string[]): Promise<number> {
  if (name === undefined || ['help', '--help', '-h'].includes(name))
    return argv[0] ? main([argv[0], '--help']) : print(overview());
  if (name === '--version') return print(VERSION);
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!command)
    return complain([
      `There is no command ${quoted(name)}. ${suggestion(name, Object.keys(COMMANDS), 'See `mission --help`.')}`,
    ]);
  // The guard lets a model run any subcommand with --help, wherever it stands, so that must never act.
  if (argv.includes('--help') || argv.includes('-h')) return print(helpOn(name, command));

  const spelt = Object.keys(command.options ?? {}).map((option) => option.slice(2).split(' '));
  const flags = spelt.flatMap(([option = '', value]) => (value ? [] : [option]));
  const valued = spelt.flatMap(([option = '', value]) => (value ? [option] : []));
  const known = spelt.map(([option]) => `--${option}`);
  const dashes = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const unknown = argv
    .slice(0, dashes)
    .find((word) => /^--?[a-z_][^\s]*$/i.test(word) && !known.includes(word.replace(/=.*/s, '')));
  if (unknown)
    return complain([
      `mission ${name} has no option ${quoted(unknown)}. ${suggestion(unknown, known, `See \`mission ${name} --help\`.`)}`,
    ]);

  // Text that merely starts with a dash, such as "- add a cart", stays a word.
  const words: string[] = [];
  const args = minimist(argv.slice(0, dashes), {
    boolean: flags,
    string: valued,
    unknown: (word) => (words.at(-1) === word && word.startsWith('-') ? false : !words.push(word)),
  });
  const empty = valued.find((option) => option in args && (typeof args[option] !== 'string' || !args[option]));
  if (empty) return complain([`--${empty} takes one value.`, helpOn(name, command)]);
  if (words.length > command.maxWords)
    return complain([`mission ${name} does not take ${quoted(words.at(-1) ?? '')}.`, helpOn(name, command)]);
  const cwd = process.cwd();
  const { run } = await command.load();
  const options = Object.fromEntries(valued.map((option) => [option, args[option]]));
  return run({
    project: projectAround(cwd, process.env),
    cwd,
    words,
    flags: new Set(flags.filter((flag) => args[flag])),
    options,
    rest: argv.slice(dashes + 1),
  });
}

// A reader that has gone away, such as `head`, is no error, and no reason to drop a running mission.
for (const stream of [process.stdout, process.stderr])
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });

main(process.argv.slice(2))
  .catch((error: Error) => complain([error.message], EXIT.failed))
  .then((code) => {
    process.exitCode = code;
  });
