import { signal } from "@preact/signals";
import { Offline } from "../link/server.ts";
import { forPeople } from "../widgets/wording.ts";

const REMARK_MS = 8000;

/** The last thing that went wrong or is worth saying. An error stays until it is closed, or another takes its place. */
export const message = signal<{ text: string; error?: true } | undefined>(undefined);

export function say(text: string): void {
  if (message.peek()?.error) return;
  const said = message.value = { text };
  setTimeout(() => message.peek() === said && (message.value = undefined), REMARK_MS);
}

/** That the server is away is said elsewhere, for as long as it is true. */
export function complain(error: unknown): void {
  if (!(error instanceof Offline)) message.value = { text: forPeople((error as Error).message), error: true };
}
