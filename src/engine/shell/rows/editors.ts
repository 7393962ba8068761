import { affect, type Row, type Rows } from '../call.ts';
import { type Options, readOptions } from '../options.ts';

interface Editor {
  valued: string;
  /** The options that supply the script. Without one, the first operand is the script. */
  script: string;
  inPlace(options: Options): boolean;
}

const editor =
  ({ valued, script, inPlace }: Editor): Row =>
  ({ args, scope }) => {
    // BSD sed takes its backup suffix as a word of its own.
    const joined = args.filter(
      (arg, at) => !(args[at - 1] === '-i' && /^(?:\.\w+)?$/.test(arg) && at < args.length - 1),
    );
    const options = readOptions(joined, valued);
    const files = options.operands.slice(options.has(script) ? 0 : 1).filter((file) => !/^\w+=/.test(file));
    affect(scope, inPlace(options) ? 'write' : 'read', files);
  };

export const EDITORS: Rows = {
  'sed gsed': editor({
    valued: 'e f l expression file i?',
    script: 'e f expression file',
    inPlace: (options) => options.has('i in-place'),
  }),
  'awk gawk mawk nawk': editor({
    valued: 'F v f e i include',
    script: 'f e',
    inPlace: (options) => options.values('i include').includes('inplace'),
  }),
  yq: ({ args, scope }) => {
    const options = readOptions(args, 'o p I');
    const operands = options.operands.filter((operand) => !/^(?:e|eval)$/.test(operand));
    affect(scope, options.has('i inplace in-place') ? 'write' : 'read', operands.slice(1));
  },
  sd: ({ args, scope }) => {
    const options = readOptions(args, 'f n');
    affect(scope, options.has('p preview') ? 'read' : 'write', options.operands.slice(2));
  },
  'ed ex vi vim nvim nano dos2unix unix2dos': ({ args, scope }) => {
    const options = readOptions(args, 'c p u');
    const files = options.operands.filter((operand) => !operand.startsWith('+'));
    affect(scope, options.has('R i info') ? 'read' : 'write', files);
  },
};
