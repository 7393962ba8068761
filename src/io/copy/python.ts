import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Move } from './relocate.ts';

/** Python runs this after the `.pth` files of editable installs. It hands over to the module of its name that it hides. */
const siteCustomize = ({ root, folder }: Move): string => `import os, sys

def moved(path, root=${JSON.stringify(root)}, copy=${JSON.stringify(folder)}):
    real = os.path.realpath(path)
    return copy + real[len(root):] if os.path.isabs(path) and (real + os.sep).startswith(root + os.sep) else path

here = os.path.dirname(__file__)
sys.path[:] = [moved(path) for path in sys.path if path != here]
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):
        for package, path in getattr(module, "MAPPING", {}).items():
            module.MAPPING[package] = moved(path)
        for paths in getattr(module, "NAMESPACES", {}).values():
            paths[:] = map(moved, paths)

own = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = own
`;

/**
 * The variables with which a Python outside the project, such as conda's or Poetry's, imports an editable install from
 * the copy. Putting the copy's folders on PYTHONPATH would need a guess at them, and would outrank the standard library.
 */
export function pythonEnv(move: Move, helpers: string): Record<string, string> {
  mkdirSync(helpers);
  writeFileSync(join(helpers, 'sitecustomize.py'), siteCustomize(move));
  return { PYTHONPATH: helpers };
}
