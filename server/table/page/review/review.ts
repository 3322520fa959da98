// The photos under review, what the person does to them, and what the agent is told of it.
import { computed, signal } from "@preact/signals";
import type { ReviewAction, ReviewedPhoto } from "../../review_actions.ts";
import { newestOnly } from "../link/pending.ts";
import type { PhotoMarks } from "../widgets/marks.tsx";
import { forPeople, remarkOn } from "../widgets/wording.ts";
import { app, ask } from "./host.ts";

export const PAGE = 24;

export const ids = signal<number[] | undefined>(undefined);
/** How many photos the agent named, which may be more than it could show. */
export const total = signal(0);
export const activeIndex = signal(0);
export const message = signal<{ text: string; error?: true } | undefined>(undefined);

export const pageStart = computed(() => activeIndex.value - activeIndex.value % PAGE);
export const pageIds = computed(() => ids.value?.slice(pageStart.value, pageStart.value + PAGE) ?? []);

const loaded = signal<Record<number, ReviewedPhoto>>({});
/** Shown until the photos have been read again. */
const unsaved = signal<{ id: number; marks: PhotoMarks }[]>([]);

/** What the person has done. It holds ids and marks only: file names and captions must not reach a model as theirs. */
const choices = signal<{ marks: Record<number, PhotoMarks>; steps: string[] }>({ marks: {}, steps: [] });
export const hasChosen = computed(() => Object.keys(choices.value.marks).length + choices.value.steps.length > 0);

export function photoOf(id: number | undefined): ReviewedPhoto | undefined {
  const photo = loaded.value[id!];
  return photo && Object.assign({ ...photo }, ...unsaved.value.filter((it) => it.id === id).map(({ marks }) => marks));
}

export function complain(error: unknown): void {
  message.value = { text: forPeople((error as Error).message), error: true };
}

async function read(ids: number[]): Promise<void> {
  const { photos } = await ask<{ photos: ReviewedPhoto[] }>({ action: "describe", ids });
  loaded.value = { ...loaded.peek(), ...Object.fromEntries(photos.map((photo) => [photo.id, photo])) };
}

let lastWork = Promise.resolve();

/** Reads and changes take turns, so no answer is older than a change that has been made. */
function inTurn(work: () => Promise<void>): Promise<void> {
  return lastWork = lastWork.then(work).catch(complain);
}

/** Resolves when every change that the person has made is saved and told to the agent. */
export function allSaved(): Promise<void> {
  return lastWork;
}

export const refresh = newestOnly(() => inTurn(async () => void (pageIds.peek().length && await read(pageIds.peek()))));

function choicesInWords(): string {
  const { marks, steps } = choices.peek();
  const marked = Object.entries(marks).map(([id, given]) => {
    return `Photo ${id}: ${Object.entries(given).map((entry) => entry.join(" ")).join(", ")}.`;
  });
  return ["I reviewed the photos. These changes of mine are already saved:", ...marked, ...steps].join("\n");
}

async function noteChoices(change: Partial<typeof choices.value>): Promise<void> {
  choices.value = { ...choices.peek(), ...change };
  // The specification has no capability for this, so a client may take it without saying that it does.
  await app.updateModelContext({ content: [{ type: "text", text: choicesInWords() }] }).catch(() => {});
}

/** The agent hears of each choice with the person's next message. This sends one. */
export function sendChoices(): void {
  inTurn(async () => {
    const { isError } = await app.sendMessage({ role: "user", content: [{ type: "text", text: choicesInWords() }] })
      .catch(() => ({ isError: true }));
    if (isError) throw new Error("Your chat client did not take the message. Your changes are saved all the same.");
    message.value = { text: "Sent to the agent." };
  });
}

async function change(action: ReviewAction): Promise<{ changed: number; skipped?: unknown[] }> {
  const result = await ask<{ changed: number }>(action);
  const remark = remarkOn(result);
  message.value = remark ? { text: remark } : undefined;
  return result;
}

export function mark(id: number, marks: PhotoMarks): void {
  const pending = { id, marks };
  unsaved.value = [...unsaved.peek(), pending];
  inTurn(async () => {
    const { skipped } = await change({ action: "mark", ids: [id], marks });
    const before = choices.peek().marks;
    if (!skipped) await noteChoices({ marks: { ...before, [id]: { ...before[id], ...marks } } });
    // A raw and its JPEG change together.
    await read([...new Set([id, ...pageIds.peek()])]);
  }).then(() => unsaved.value = unsaved.peek().filter((it) => it !== pending));
}

export function reverseStep(action: "undo" | "redo", id: number, step: number, wholeStep = false): Promise<void> {
  return inTurn(async () => {
    const { changed } = await change({ action, ids: [id], step, wholeStep });
    const where = wholeStep || action === "redo" ? "" : ` in photo ${id}`;
    const said = `I ${action === "undo" ? "undid" : "redid"} your step ${step}${where}.`;
    if (changed > 0) await noteChoices({ steps: [...choices.peek().steps, said] });
    await read([...new Set([id, ...pageIds.peek()])]);
  });
}
