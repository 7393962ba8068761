import { EVERY_NAME, isExact, UNKNOWN } from './marks.ts';
import type { Scope } from './scope.ts';
import type { ParameterExpansionPart, Word } from './syntax.ts';

export function lookUp(name: string, scope: Scope): string[] {
  if (name === 'PWD') return [scope.cwd];
  if (/^[1-9]$/.test(name)) return [scope.variables.get('@')?.[Number(name) - 1] ?? UNKNOWN];
  return scope.variables.get(name === '*' ? '@' : name) ?? [UNKNOWN];
}

/** `${name%pattern}` and its kin, for a pattern that is plain or has one star at its open end. */
function trim(value: string, operator: string, pattern: string): string {
  const fromEnd = operator.startsWith('%');
  const userOnly = fromEnd ? pattern.endsWith(EVERY_NAME) : pattern.startsWith(EVERY_NAME);
  const text = userOnly ? (fromEnd ? pattern.slice(0, -1) : pattern.slice(1)) : pattern;
  if (!isExact(text) || !isExact(value)) return UNKNOWN;
  if (!userOnly && fromEnd) return value.endsWith(text) ? value.slice(0, value.length - text.length) : value;
  if (!userOnly) return value.startsWith(text) ? value.slice(text.length) : value;
  const at = operator === '%' || operator === '##' ? value.lastIndexOf(text) : value.indexOf(text);
  if (at < 0) return value;
  return fromEnd ? value.slice(0, at) : value.slice(at + text.length);
}

/** `text` expands an operand. Every operand is expanded, needed or not, since it may hold a command. */
export function expandParameter(part: ParameterExpansionPart, scope: Scope, text: (word: Word) => string): string[] {
  const { operation } = part;
  const values = lookUp(part.parameter, scope);
  const operand = operation && 'operand' in operation && operation.operand ? text(operation.operand) : '';
  if (part.prefix) return [UNKNOWN];
  if (part.index) return /^[@*]$/.test(part.index.text) && !operation ? values : [UNKNOWN];
  const [value = ''] = values;
  switch (operation?.type) {
    case undefined:
      return /^[@*]$/.test(part.parameter) ? values : [value];
    case 'Default':
      return [operation.operator.endsWith('+') ? UNKNOWN : value || operand];
    case 'Remove':
      return [trim(value, operation.operator, operand)];
    case 'Replace': {
      const [from, to] = [text(operation.pattern), text(operation.replacement)];
      return [operation.operator === '/' && isExact(value + from) ? value.replace(from, () => to) : UNKNOWN];
    }
    default:
      return [UNKNOWN];
  }
}
