import { quoted } from '../document/parsed.ts';
import { innerScript } from '../shell/inner-script.ts';
import { PastLimit } from '../shell/limits.ts';
import { type Command, parseScript, type SyntaxNode } from '../shell/syntax.ts';

/** The statuses with which a command may give way to the next. With neither, it ends the shell. */
type Status = { zero: boolean; other: boolean };

/** `strict` is `set -e`. `endsFailed` says that something has been seen that can fail the shell, whatever follows. */
type Shell = { strict: boolean; endsFailed: boolean; depth: number };

const PASSES: Status = { zero: true, other: false };
const FAILS: Status = { zero: false, other: true };
const EITHER: Status = { zero: true, other: true };
const ENDS: Status = { zero: false, other: false };

const MAX_DEPTH = 20;
const ALWAYS_PASSES = /^(?:(?:\/usr)?\/bin\/)?(?:true|:|echo|printf|pwd|export|set)$/;
/** These run code in the shell itself, which may exit. */
const MAY_EXIT = /^(?:\.|source|eval|exec|trap|return|builtin|command)$/;
/** `${NAME:?}` exits if the variable is not set. */
const REQUIRES_VARIABLE = /\$\{\w+:?\?/;

const anyOf = (...all: Status[]): Status => ({
  zero: all.some(({ zero }) => zero),
  other: all.some(({ other }) => other),
});

function unknown(shell: Shell): Status {
  shell.endsFailed = true;
  return EITHER;
}

function inOwnShell(body: SyntaxNode, shell: Shell, strict = shell.strict): Status {
  const inner = { strict, endsFailed: false, depth: shell.depth + 1 };
  return inner.depth > MAX_DEPTH || statusOf(body, inner).other || inner.endsFailed ? EITHER : PASSES;
}

function ofScript(text: string, shell: Shell, strict: boolean): Status {
  const script = parseScript(text);
  return script.errors?.length ? EITHER : inOwnShell(script, shell, strict);
}

function ofCommand(command: Command, shell: Shell): Status {
  const texts = [...command.prefix, ...command.args].map((word) => ('text' in word ? word.text : ''));
  const name = command.name?.value;
  if (texts.some((text) => REQUIRES_VARIABLE.test(text)) || MAY_EXIT.test(name ?? '')) return unknown(shell);
  if (name === undefined) return texts.some((text) => /\$\(|`/.test(text)) ? EITHER : PASSES;
  const args = command.args.map(({ text }) => text);
  if (name === 'exit') {
    shell.endsFailed ||= args[0] !== '0';
    return ENDS;
  }
  const exitsOnError = args.some((arg) => /^(?:-[a-z]*e[a-z]*|errexit)$/.test(arg));
  const script = innerScript(command);
  if (script) return ofScript(script.value, shell, exitsOnError);
  if (name === 'set') shell.strict = !args.some((arg) => /^\+[a-z]*e/.test(arg)) && (shell.strict || exitsOnError);
  if (ALWAYS_PASSES.test(name) || (name === 'wait' && !args.length)) return PASSES;
  return name === 'false' ? FAILS : EITHER;
}

function ofList(statements: readonly SyntaxNode[], shell: Shell): Status {
  let status = PASSES;
  for (const statement of statements) {
    status = statusOf(statement, shell);
    if (!status.zero && !status.other) break;
    shell.endsFailed ||= shell.strict && status.other;
  }
  return status;
}

/** `set -e` does not apply to a condition. */
function ofCondition(clause: SyntaxNode, shell: Shell): Status {
  const lenient = { ...shell, strict: false };
  const status = statusOf(clause, lenient);
  shell.endsFailed = lenient.endsFailed;
  shell.strict ||= lenient.strict;
  return status;
}

/** What may not run can turn `set -e` on, but is not trusted to turn it off. */
function ofBranch(node: SyntaxNode, shell: Shell): Status {
  const { strict } = shell;
  const status = statusOf(node, shell);
  shell.strict ||= strict;
  return status;
}

function statusOf(node: SyntaxNode, shell: Shell): Status {
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
      return ofList(node.commands, shell);
    case 'Statement':
      return node.background ? PASSES : statusOf(node.command, shell);
    case 'Command':
      return ofCommand(node, shell);
    case 'Redirected':
      return statusOf(node.command, shell);
    case 'BraceGroup':
      return statusOf(node.body, shell);
    case 'Subshell':
      return inOwnShell(node.body, shell);
    case 'AndOr': {
      let status = PASSES;
      for (const [at, next] of node.commands.entries()) {
        const runsOn = node.operators[at - 1] === '||' ? 'other' : 'zero';
        if (!at) status = statusOf(next, shell);
        else if (status[runsOn]) status = anyOf({ ...status, [runsOn]: false }, ofBranch(next, shell));
      }
      return status;
    }
    case 'Pipeline': {
      const isNegated = node.prefixes.some(({ type }) => type === 'Negation');
      if (node.commands.length < 2) {
        const status = ofList(node.commands, shell);
        return isNegated ? { zero: status.other, other: status.zero } : status;
      }
      if (isNegated) return EITHER;
      const stages = node.commands.map((stage) => inOwnShell(stage, shell));
      // A program that fails before a pipe fails the check, whatever comes after: see `pipes.ts`.
      shell.endsFailed ||= stages.slice(0, -1).some(({ other }) => other);
      return stages.at(-1) ?? EITHER;
    }
    case 'If': {
      const branches = [node, ...node.elif];
      for (const { clause } of branches) ofCondition(clause, shell);
      const taken = branches.map(({ then }) => ofBranch(then, shell));
      return anyOf(...taken, node.else ? ofBranch(node.else, shell) : PASSES);
    }
    case 'For':
      return anyOf(PASSES, ofBranch(node.body, shell));
    case 'TestCommand':
    case 'ArithmeticCommand':
      return EITHER;
    default:
      return unknown(shell);
  }
}

/** Whether the text alone shows that the command passes whatever the project does. In doubt, it may fail. */
export function cannotFail(command: string): boolean {
  try {
    return !ofScript(command, { strict: false, endsFailed: false, depth: 0 }, false).other;
  } catch (error) {
    if (error instanceof PastLimit) return false;
    throw error;
  }
}

export const cannotFailText = (command: string): string =>
  `The check ${quoted(command)} cannot fail, so it proves nothing. Write a command that exits non-zero until the work is done, such as the feature’s tests or \`grep -q "text" file\`. Join steps with &&, and drop any \`|| true\`, \`|| echo\`, \`; echo\` or final \`&\`. If no command can judge a feature, leave its "check" out.`;
