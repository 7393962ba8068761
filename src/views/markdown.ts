import { plain } from './plain.ts';

/** Someone's text inside a Markdown line: it can open no tag, link, image or block. */
export const inline = (text: string): string =>
  plain(text)
    .replace(/\s+/g, ' ')
    .replace(/[\\<[]/g, '\\$&');

/** Someone's text as a code block, with a fence longer than any inside it. */
export function block(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${plain(text).trimEnd()}\n${fence}`;
}

export const bullets = (items: string[]): string => items.map((item) => `- ${inline(item)}`).join('\n');
export const section = (title: string, body: string | false | undefined): string =>
  body ? `## ${inline(title)}\n\n${body}` : '';
export const page = (title: string, ...parts: string[]): string =>
  `${[`# ${inline(title)}`, ...parts].filter(Boolean).join('\n\n')}\n`;
