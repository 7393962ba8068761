import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';

/** Every built entry point is one folder below the plugin's root. npm runs `mission` through a link. */
export const pluginRoot = (): string => dirname(dirname(realpathSync(process.argv[1] ?? '.')));
