import { type Edit, edited } from '../checks/pipes.ts';
import { forEachChild, parseScript, type SyntaxNode } from '../shell/syntax.ts';

/** The variable that names the file which is made when a step fails that is not the last of its list. */
export const STEP_LOG = 'MISSION_STEP_LOG';

/** Where a step's failure is tested, these would work differently, or they hide steps of their own. */
const DELICATE = /PIPESTATUS|pipestatus|<<|\bset +-|\btrap\b|sh +-\w*c|\beval\b|\$_\b|`/;

const noted = (step: SyntaxNode): Edit[] => [
  { pos: step.pos, end: step.pos, text: '{ ' },
  { pos: step.end, end: step.end, text: ` || ( s=$?; : >>"$${STEP_LOG}"; exit $s ); }` },
];

function editsIn(node: SyntaxNode): Edit[] {
  const inner: Edit[] = [];
  const steps: readonly SyntaxNode[] =
    node.type === 'AndOr' || node.type === 'Script' || node.type === 'CompoundList' ? node.commands.slice(0, -1) : [];
  forEachChild(node, (child) => {
    const isStep = steps.includes(child) && !(child.type === 'Statement' && child.background);
    const own = isStep ? noted(child.type === 'Statement' ? child.command : child) : [];
    inner.push(...own.toSpliced(1, 0, ...editsIn(child)));
  });
  return inner;
}

/**
 * The same command, which shows whether it got to its last step: in `pytest && ruff check`, failing tests hide what the
 * linter would say. Undefined if its steps cannot be watched.
 */
export function withWatchedSteps(command: string): string | undefined {
  if (DELICATE.test(command)) return undefined;
  const script = parseScript(command);
  return script.errors?.length ? undefined : edited(command, editsIn(script));
}
