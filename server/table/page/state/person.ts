// Who is using the page, and whether the person is at work in it.
import { signal } from "@preact/signals";
import type { Author } from "../../../../engine/catalog/journal.ts";
import { holdsDraft, isTextField } from "../widgets/drafts.ts";
import { isDragging } from "../widgets/drag.ts";

const PERSON: Author = { actor: "person", client: "light table" };
/** After so long a pause, the page follows an agent's selection again. */
const FOLLOW_AFTER_MS = 60_000;
/** After so long a pause, an agent that asks for the window gets it. */
export const YIELD_AFTER_MS = 5000;

let lastInput: number | undefined;
let drivingAgent: Author | undefined;
let latestAuthor = PERSON;

/** The focus is in one of the fields that describe the selected photos. */
export const describing = signal(false);

function noteFocus(focused: unknown): void {
  describing.value = isTextField(focused) && focused.closest("[data-describes]") !== null;
}

// Only a real keyboard or pointer makes trusted events, so each change has its true author even when both act at once.
for (const type of ["pointerdown", "pointerup", "keydown", "input", "wheel"]) {
  addEventListener(type, ({ isTrusted }) => {
    if (isTrusted) lastInput = Date.now();
    latestAuthor = !isTrusted && drivingAgent || PERSON;
    noteFocus(document.activeElement);
  }, { capture: true, passive: true });
}
addEventListener("focusin", ({ target }) => noteFocus(target));
addEventListener("focusout", ({ relatedTarget }) => noteFocus(relatedTarget));

export function author(): Author {
  return latestAuthor;
}

export async function asAgent(client: string | undefined, work: () => Promise<void>): Promise<void> {
  latestAuthor = drivingAgent = { actor: "agent", client };
  try {
    await work();
  } finally {
    drivingAgent = undefined;
    latestAuthor = PERSON;
  }
}

function workedWithin(ms: number, isInField: boolean): boolean {
  return lastInput !== undefined && document.hasFocus() && (isDragging() || isInField || Date.now() - lastInput < ms);
}

/** A side effect of an agent's work must not move the person now. */
export function isWorking(): boolean {
  return workedWithin(FOLLOW_AFTER_MS, isTextField(document.activeElement));
}

/** Not even an agent that asks for the window may have it now. */
export function hasHandsOn(): boolean {
  return workedWithin(YIELD_AFTER_MS, holdsDraft(document.activeElement));
}

/** The person is watching, until they next touch the page. */
export function handOver(): void {
  lastInput = undefined;
}
