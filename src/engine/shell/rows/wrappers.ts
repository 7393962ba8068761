import { inFolder, lines, type Row, type Rows } from '../call.ts';
import { UNKNOWN } from '../marks.ts';
import { readOptions } from '../options.ts';
import { subshell } from '../scope.ts';
import { runScript } from './interpreters.ts';

/** Runs the command that follows its own options and its first `skip` operands. */
const wrapper =
  (valued = '', skip = 0): Row =>
  ({ args, start }) =>
    start(readOptions(args, valued, true).operands.slice(skip));

export const WRAPPERS: Rows = {
  'nohup builtin setsid busybox caffeinate unbuffer': wrapper(),
  exec: wrapper('a'),
  time: wrapper('f o'),
  'nice ionice': wrapper('n c'),
  stdbuf: wrapper('i o e'),
  'timeout gtimeout': wrapper('s k signal kill-after', 1),
  flock: wrapper('w E', 1),
  command: (call) => (readOptions(call.args, '', true).has('v V') ? UNKNOWN : wrapper()(call)),
  'env cross-env': ({ args, scope, start }) => {
    const options = readOptions(args, 'u C unset chdir', true);
    const program = options.operands.findIndex((word) => !/^\w+=|^-$/.test(word));
    return program < 0 ? UNKNOWN : start(options.operands.slice(program), inFolder(scope, options.values('C chdir')));
  },
  watch: ({ args, scope }) =>
    runScript(readOptions(args, 'n interval', true).operands.join(' '), subshell(scope), UNKNOWN),
  xargs: ({ args, stdin, scope, start }) => {
    const options = readOptions(args, 'I n P L d s a E i? max-args max-procs delimiter arg-file', true);
    const input = options.has('a arg-file') ? UNKNOWN : stdin;
    if (!options.has('I i replace')) {
      const items = options.has('0 d null delimiter') ? lines(input) : input.split(/\s+/).filter(Boolean);
      return options.operands.length > 0 ? start([...options.operands, ...items], scope, UNKNOWN) : input;
    }
    const slot = options.values('I i replace')[0] || '{}';
    const filled = (item: string): string[] => options.operands.map((word) => word.replaceAll(slot, () => item));
    return lines(input)
      .map((item) => start(filled(item), scope, UNKNOWN))
      .join('');
  },
};
