export const MAX_MESSAGE_BYTES = 32 * 2 ** 20;
/** Parsed, a value takes up to 100 bytes for the 2 that spell it, so a limit on bytes alone is no limit on memory. */
const MAX_VALUES = 1_000_000;
const MAX_DEPTH = 32;

const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = [...'"\\,[{'].map((sign) => sign.charCodeAt(0));

/** `JSON.parse` for what a caller sent. Throws a `RangeError`, before parsing, if it holds too many values. */
export function parseBounded(text: string): unknown {
  let values = 0;
  let quoted = false;
  for (let at = 0; at < text.length; at++) {
    const sign = text.charCodeAt(at);
    if (sign === QUOTE) quoted = !quoted;
    else if (quoted) at += Number(sign === BACKSLASH);
    else if ((sign === COMMA || sign === BRACKET || sign === BRACE) && ++values > MAX_VALUES) {
      throw new RangeError(`A message may hold at most ${MAX_VALUES} values. Split the call, or name photos by a set.`);
    }
  }
  return JSON.parse(text);
}

export function checkDepth(value: unknown, depth = 0): void {
  if (typeof value !== "object" || value === null) return;
  if (depth > MAX_DEPTH) throw new RangeError(`Arguments may be nested at most ${MAX_DEPTH} levels deep.`);
  for (const part of Object.values(value)) checkDepth(part, depth + 1);
}
