type Block = { type: string; text?: string; content?: Content; is_error?: boolean };
type Content = string | Block[];

export type ApiRequest = {
  model: string;
  stream?: boolean;
  system?: Content;
  tools?: { name: string; description?: string }[];
  output_config?: { effort?: string };
  messages: { role: 'user' | 'assistant' | 'system'; content: Content }[];
};

/** All that the host has added since the actor last spoke. `failed` means that a tool call was refused or failed. */
export type Heard = { text: string; failed: boolean; request: ApiRequest };

export const textOf = (content: Content = ''): string =>
  typeof content === 'string' ? content : content.map((block) => block.text ?? textOf(block.content)).join('\n');

export function heardIn(request: ApiRequest): Heard {
  const news = request.messages.slice(request.messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  return {
    text: news.map(({ content }) => textOf(content)).join('\n'),
    failed: news.some(({ content }) => Array.isArray(content) && content.some((block) => block.is_error)),
    request,
  };
}

// Compaction reuses the conversation's tools and history, so only its wording gives it away.
const COMPACTION = 'CRITICAL: Respond with TEXT ONLY. Do NOT call any tools.';

/** A request that the host makes for itself: a title, a progress note, a summary. */
export const isChore = ({ text, request }: Heard): boolean => !request.tools?.length || text.includes(COMPACTION);
