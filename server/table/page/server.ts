import { signal } from "@preact/signals";
import type { CommandId, ResultOf } from "../../../engine/commands/registry.ts";
import type { Notice, WindowRequest } from "../messages.ts";
import { track } from "./pending.ts";

const RETRY_MS = 1000;

export const WINDOW = crypto.randomUUID();
export const connection = signal<"connecting" | "open" | "lost" | "refused">("connecting");
/** While an agent drives the page, what the page does is recorded as the agent's. */
export const driver = signal<"person" | "agent">("person");

// The token leaves the address bar, so that it is in no history, bookmark or shared screen.
if (location.hash) {
  sessionStorage.setItem("token", location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
}
const token = sessionStorage.getItem("token") ?? "";
let proven = false;

/** A request to our own server. With a body it is a POST. */
export async function request(route: string, body?: unknown, query: Record<string, string> = {}): Promise<Response> {
  if (!proven) throw new Error("Lighthand is not running.");
  const response = await fetch(
    `api/${route}?${new URLSearchParams({ window: WINDOW, actor: driver.peek(), ...query })}`,
    {
      headers: { "Lighthand-Table": token },
      ...(body !== undefined && { method: "POST", body: JSON.stringify(body) }),
    },
  );
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export function command<Id extends CommandId>(id: Id, params: object = {}): Promise<ResultOf<Id>> {
  return track(request(`commands/${id}`, params).then((response) => response.json()));
}

export function photosIn(set: string): Promise<number[]> {
  return track(
    request(`sets/${set}`).then(async (response) => Array.from(new Uint32Array(await response.arrayBuffer()))),
  );
}

/** Listens to the server for as long as the page is open, connecting again whenever it goes away. */
export async function listen(onOpen: () => void, onMessage: (message: Notice | WindowRequest) => void): Promise<never> {
  for (;;) {
    try {
      proven = await knowsToken();
      if (proven) await readEvents(onOpen, onMessage);
      connection.value = proven ? "lost" : "refused";
    } catch {
      connection.value = "lost";
    }
    proven = false;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

async function knowsToken(): Promise<boolean> {
  if (!token) return false;
  const nonce = crypto.randomUUID();
  const bytes = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);
  const key = await crypto.subtle.importKey("raw", bytes(token), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signature = new Uint8Array(await crypto.subtle.sign("HMAC", key, bytes(nonce)));
  const expected = Array.from(signature, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return await (await fetch(`proof?nonce=${nonce}`)).text() === expected;
}

async function readEvents(onOpen: () => void, onMessage: (message: Notice | WindowRequest) => void): Promise<void> {
  const reader = (await request("events")).body!.pipeThrough(new TextDecoderStream()).getReader();
  connection.value = "open";
  onOpen();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop()!;
    for (const line of lines) if (line !== "{}") onMessage(JSON.parse(line));
  }
}
