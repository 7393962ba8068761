import type { ToolCall } from './transcript.ts';

/** `cat > file <<'EOF'`, `cat <<EOF >> file` and `tee file <<EOF`, with the document. */
const HERE_DOCUMENT =
  /\b((?:cat|tee) [^\n<]{0,300}<<-? ?['"]?(\w+)['"]?[^\n]{0,300})\n([\s\S]*?)(?:^\2$|$(?![\s\S]))/gm;
const TARGET = /(>>|>|\btee -a|\btee) *['"]?([^\s'"<>;&|]+)/;

/** A tool names a file by its whole path, and a command from whichever folder it is in. */
function isSameFile(given: unknown, path: string): boolean {
  const named = String(given).replaceAll('\\', '/').replace(/^\.\//, '');
  return `/${named}`.endsWith(`/${path}`) || path.endsWith(`/${named}`);
}

function edited(text: string, { old_string: old, new_string: now, replace_all }: ToolCall['input']): string {
  if (typeof old !== 'string' || typeof now !== 'string') return text;
  return replace_all ? text.replaceAll(old, () => now) : text.replace(old, () => now);
}

/** A file's text after a call, as far as the call shows it. What a script or `sed` writes is not seen. */
export function textAfterCall(text: string, path: string, { input, failed }: ToolCall): string {
  if (typeof input.command === 'string')
    return [...input.command.matchAll(HERE_DOCUMENT)].reduce((now, [, line = '', , document = '']) => {
      const [, how = '', target] = TARGET.exec(line) ?? [];
      return target && isSameFile(target, path) ? (/>>|-a/.test(how) ? now : '') + document : now;
    }, text);
  if (failed || !isSameFile(input.file_path, path)) return text;
  if (typeof input.content === 'string') return input.content;
  return (Array.isArray(input.edits) ? input.edits : [input]).reduce(edited, text);
}
