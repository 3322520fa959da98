// Deno 2.9 searches each message that a worker receives for message ports, and steps through a typed array
// element by element: over 100 ms for a megabyte. It does not look inside a Map.

export type Sealed<Value> = Map<"value", Value>;

/** Wraps what may hold pixels, for `postMessage`. */
export function seal<Value>(value: Value): Sealed<Value> {
  return new Map([["value", value]]);
}

export function unseal<Value>(sealed: Sealed<Value>): Value {
  return sealed.get("value")!;
}
