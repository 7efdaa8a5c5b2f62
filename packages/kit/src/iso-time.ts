import { LRUCache } from 'lru-cache';

const recent = new LRUCache<number, string>({ max: 64, memoMethod: (ms) => new Date(ms).toISOString() });

/** A batch writes the same few instants hundreds of times, and formatting one is slow. */
export const isoTime = (ms: number): string => recent.get(ms) ?? recent.memo(ms);
