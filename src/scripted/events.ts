/** A line of the host's `stream-json` output. Only the fields in use are named. */
export type HostEvent = {
  type: string;
  subtype?: string;
  session_id?: string;
  result?: string;
  is_error?: boolean;
  hook_event?: string;
  stdout?: string;
  [field: string]: unknown;
};

// A kill can cut a line short, and a hook may print plain text or nothing.
function objectIn<Shape>(text: string): Shape | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const eventIn = (line: string): HostEvent | undefined => objectIn(line);

/** What a hook or the module showed to the person, if this event is of that kind. */
export function systemMessageIn({ subtype, text, stdout = '' }: HostEvent): string | undefined {
  if (subtype === 'ui_log') return String(text);
  return subtype === 'hook_response' ? objectIn<{ systemMessage?: string }>(stdout)?.systemMessage : undefined;
}
