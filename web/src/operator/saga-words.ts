import { words } from '../ui/index.ts';

/** `create-order` and `authorizeCard` become `Create order` and `Authorize card`. */
export const sagaWords = (name: string): string => words(name.replaceAll(/-|(?<=[a-z])(?=[A-Z])/g, '_'));
