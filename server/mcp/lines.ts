import { Buffer } from "node:buffer";

const KEPT_END_BYTES = 1024;

/** The lines of a stream. The middle of one that is too long is dropped as it arrives. */
export async function* lines(
  stream: ReadableStream<Uint8Array>,
  maxBytes = Infinity,
): AsyncGenerator<{ text: string; tooLong: boolean }> {
  let parts: Uint8Array[] = [];
  let size = 0;
  const take = (): { text: string; tooLong: boolean } => {
    const line = { text: new TextDecoder().decode(Buffer.concat(parts)), tooLong: size > maxBytes };
    [parts, size] = [[], 0];
    return line;
  };
  for await (let chunk of stream) {
    for (;;) {
      const end = chunk.indexOf(0x0a);
      const part = end < 0 ? chunk : chunk.subarray(0, end);
      parts.push(part);
      if ((size += part.length) > maxBytes) {
        const whole = Buffer.concat(parts);
        parts = [whole.subarray(0, KEPT_END_BYTES), whole.subarray(-KEPT_END_BYTES)];
      }
      if (end < 0) break;
      yield take();
      chunk = chunk.subarray(end + 1);
    }
  }
  if (size > 0) yield take();
}
