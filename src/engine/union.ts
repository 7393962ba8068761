export const union = (...lists: string[][]): string[] => [...new Set(lists.flat())];
