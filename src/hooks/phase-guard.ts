import { PreToolUse } from './pre-tool.ts';
import { serve } from './serve.ts';

serve({ guards: true, events: { PreToolUse } });
