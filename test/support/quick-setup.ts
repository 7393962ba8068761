import { vi } from 'vitest';

// The quick run's files share their processes, so each starts with our own modules fresh.
vi.resetModules();
vi.unstubAllEnvs();
