// Loads the SIMD kernels, and hands out the memory that they work in. Each thread has its own.
import type { Kernels } from "./kernel_types.ts";

/** A symbol names memory that no other user can meet. */
type ScratchName = string | symbol;

const PAGE = 65536;
/** Room on both sides of each allocation, since kernels work on whole vectors. */
const SLACK = 64;
/** The memory starts with the kernels' own constants. */
const CONSTANT_BYTES = 4096;

// Only a shared memory can grow without detaching the arrays that look into it.
const memory = new WebAssembly.Memory({ initial: 1, maximum: 32768, shared: true });
const module = new WebAssembly.Module(Deno.readFileSync(new URL("./kernels.bin", import.meta.url)));

/** The inner loops. They take an array by its `byteOffset`, so it must come from this file's functions. */
export const kernels = new WebAssembly.Instance(module, { env: { memory } }).exports as unknown as Kernels;

/** The memory has a new buffer object each time it grows. */
const buffers = new WeakSet<ArrayBufferLike>();
const named = new Map<ScratchName, Float32Array>();
let used = CONSTANT_BYTES + SLACK;

/** Floats in the kernels' memory, valid until this thread's job ends. They are not cleared. */
export function allocate(length: number): Float32Array {
  const start = used;
  used += Math.ceil(4 * length / SLACK) * SLACK + SLACK;
  if (used > memory.buffer.byteLength) memory.grow(Math.ceil((used - memory.buffer.byteLength) / PAGE));
  buffers.add(memory.buffer);
  return new Float32Array(memory.buffer, start, length);
}

export const inKernelMemory = (array: ArrayBufferView): boolean => buffers.has(array.buffer);

/** Like `allocate`, but a name gives the same memory each time, which suits work that is repeated for each strip. */
export function scratch(name: ScratchName, length: number): Float32Array {
  const known = named.get(name);
  // Growing by a quarter at least keeps the memory that is left behind small.
  if (!known || known.length < length) {
    named.set(name, allocate(Math.max(length, Math.ceil(1.25 * (known?.length ?? 0)))));
  }
  return named.get(name)!.subarray(0, length);
}

/** Copies numbers into the kernels' memory as floats, and returns their address. */
export function upload(values: ArrayLike<number>): number {
  const floats = allocate(values.length);
  floats.set(values);
  return floats.byteOffset;
}

/**
 * Scratch bytes for copying to or from `outside`, with its length and its alignment. V8 copies shared memory byte by
 * byte unless both sides are aligned alike.
 */
export function scratchLike(name: ScratchName, outside: { byteOffset: number; byteLength: number }): Uint8Array {
  const { buffer, byteOffset } = scratch(name, Math.ceil(outside.byteLength / 4) + 2);
  return new Uint8Array(buffer, byteOffset + outside.byteOffset % 8, outside.byteLength);
}

/** A scratch copy of an array's bytes. */
export function copyIn(name: ScratchName, { buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  const copy = scratchLike(name, { byteOffset, byteLength });
  copy.set(new Uint8Array(buffer, byteOffset, byteLength));
  return copy;
}

/** Takes back all that has been handed out. A worker calls it between jobs. */
export function releaseKernelMemory(): void {
  named.clear();
  used = CONSTANT_BYTES + SLACK;
}
