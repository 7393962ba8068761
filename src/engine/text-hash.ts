import { createHash } from 'node:crypto';

export const textHash = (text: string): string => createHash('sha1').update(text).digest('base64url');
