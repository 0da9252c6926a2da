import { parseJson } from '@aicr/schema';

/** The value of a JSON object or array, or `undefined` for any other text. */
export function parseObject<T extends object>(text: string): T | undefined {
  const value = parseJson(text);
  return typeof value === 'object' && value !== null ? (value as T) : undefined;
}

/** The same, provided that `isExpected` recognises it. */
export function parseExpected<T extends object>(
  text: string,
  isExpected: (body: Partial<T>) => boolean,
): T | undefined {
  const body = parseObject<T>(text);
  return body && isExpected(body) ? body : undefined;
}
