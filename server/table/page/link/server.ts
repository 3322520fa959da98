import { computed, signal } from "@preact/signals";
import type { CommandId, ResultOf } from "../../../../engine/commands/registry.ts";
import type { ServerEvent } from "../../messages.ts";
import { track } from "./pending.ts";
import { TOKEN } from "./stored.ts";

const RETRY_MS = 1000;
export const WINDOW = crypto.randomUUID();

export const connection = signal<"connecting" | "open" | "lost" | "refused">("connecting");
export const online = computed(() => connection.value === "open");
/** Differs each time that the server starts. */
export const serverRun = signal("");

/** There was no answer. Whatever asked is to ask again when the server is back. */
export class Offline extends Error {}

let socket: WebSocket | undefined;

/** A request can fail while the socket stays open, as when the network changes. Connecting anew makes all ask again. */
function goOffline(): never {
  socket?.close();
  throw new Offline();
}

/** A request to our own server, and the whole of its answer. With a body it is a POST. */
export async function request(
  route: string,
  body?: unknown,
  priority: RequestPriority = "high",
): Promise<{ bytes: ArrayBuffer; headers: Headers }> {
  if (!online.peek()) throw new Offline();
  const response = await fetch(`api/${route}${route.includes("?") ? "&" : "?"}window=${WINDOW}`, {
    headers: { "Lighthand-Table": TOKEN },
    priority,
    ...(body !== undefined && { method: "POST", body: JSON.stringify(body) }),
  }).catch(goOffline);
  if (response.status === 503) goOffline();
  const bytes = await response.arrayBuffer().catch(goOffline);
  if (!response.ok) throw new Error(parseJson<{ error: string }>(bytes).error);
  return { bytes, headers: response.headers };
}

const parseJson = <Data>(bytes: ArrayBuffer): Data => JSON.parse(new TextDecoder().decode(bytes));

export function fetchData<Data>(route: string, body?: unknown): Promise<Data> {
  return track(request(route, body).then(({ bytes }) => parseJson<Data>(bytes)));
}

/** For commands that change no photo. Those that do go through the outbox. */
export function command<Id extends CommandId>(id: Id, params: object = {}): Promise<ResultOf<Id>> {
  return fetchData(`commands/${id}`, params);
}

/** Listens to the server for as long as the page is open, connecting again whenever it goes away. */
export async function listen(onEvent: (event: ServerEvent) => void): Promise<never> {
  for (;;) {
    const proven = await knowsToken().catch(() => undefined);
    if (proven) await readEvents(onEvent);
    connection.value = proven === false ? "refused" : "lost";
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

async function knowsToken(): Promise<boolean> {
  if (!TOKEN) return false;
  const nonce = crypto.randomUUID();
  const bytes = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);
  const key = await crypto.subtle.importKey("raw", bytes(TOKEN), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signature = new Uint8Array(await crypto.subtle.sign("HMAC", key, bytes(nonce)));
  const expected = Array.from(signature, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return await (await fetch(`proof?nonce=${nonce}`)).text() === expected;
}

function readEvents(onEvent: (event: ServerEvent) => void): Promise<unknown> {
  const closed = Promise.withResolvers();
  socket = new WebSocket(`ws://${location.host}/table/api/events?window=${WINDOW}`, ["lighthand", TOKEN]);
  socket.onmessage = ({ data }) => {
    const event: ServerEvent = JSON.parse(data);
    if (event.kind === "hello") {
      serverRun.value = event.run;
      connection.value = "open";
    }
    onEvent(event);
  };
  socket.onclose = closed.resolve;
  return closed.promise;
}
