import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { setTimeout as delay } from "node:timers/promises";
import { digest } from "../image/digest.ts";

/** A file on Hugging Face, and what it must be. */
export interface HubFile {
  repository: string;
  /** A commit, so that a later upload under the same name cannot fail the checksum. By default the newest. */
  revision?: string;
  path: string;
  bytes: number;
  sha256: string;
}

interface Fetching {
  signal: AbortSignal;
  /** Told how many bytes of the file are on disk. */
  onBytes(bytes: number): void;
  endpoint?: string;
  /** How long the server may be silent. */
  silenceMs?: number;
}

export function hubUrl(
  { repository, revision = "main", path }: HubFile,
  endpoint: string = Deno.env.get("HF_ENDPOINT") || "https://huggingface.co",
): string {
  return `${endpoint.replace(/\/+$/, "")}/${repository}/resolve/${revision}/${path}`;
}

export async function isIntact(path: string, file: HubFile): Promise<boolean> {
  return sizeOf(path) === file.bytes && await digest(path) === file.sha256;
}

export function sizeOf(path: string): number {
  return existsSync(path) ? statSync(path).size : 0;
}

/** Makes `target` an intact copy of the file. It goes on from where an earlier try stopped. */
export async function download(file: HubFile, target: string, fetching: Fetching): Promise<void> {
  // Other calls and other processes share the cache.
  using lock = await Deno.open(`${target}.lock`, { create: true, write: true });
  while (!lock.tryLockSync(true)) await delay(200, undefined, { signal: fetching.signal });
  if (await isIntact(target, file)) return;
  const part = `${target}.part`;
  // What an earlier try left may itself be damaged, so a resumed download gets a second try from the start.
  for (let tries = sizeOf(part) > 0 ? 2 : 1; tries > 0; tries--) {
    if (sizeOf(part) < file.bytes) await fetchRest(file, part, fetching);
    if (await isIntact(part, file)) return renameSync(part, target);
    rmSync(part);
  }
  throw new Error("what arrived does not match the file's checksum");
}

async function fetchRest(
  file: HubFile,
  part: string,
  { signal, onBytes, endpoint, silenceMs = 30_000 }: Fetching,
): Promise<void> {
  const silence = new AbortController();
  const wait = (): ReturnType<typeof setTimeout> =>
    setTimeout(() => silence.abort(new Error("the server stopped answering")), silenceMs);
  let timer = wait();
  try {
    const headers: HeadersInit = sizeOf(part) > 0 ? { Range: `bytes=${sizeOf(part)}-` } : {};
    const response = await fetch(hubUrl(file, endpoint), {
      headers,
      signal: AbortSignal.any([signal, silence.signal]),
    });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      throw new Error(`the server answered ${response.status}`);
    }
    await using output = await open(part, response.status === 206 ? "a" : "w");
    let written = sizeOf(part);
    for await (const chunk of response.body) {
      clearTimeout(timer);
      timer = wait();
      await output.writeFile(chunk);
      if ((written += chunk.length) > file.bytes) return;
      onBytes(written);
    }
  } finally {
    clearTimeout(timer);
  }
}
