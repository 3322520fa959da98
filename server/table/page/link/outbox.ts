// Every change goes through here. It is complete from the moment that it is asked for: it names its photos and values,
// is kept over a reload, and is sent, in order, until the server answers. Meanwhile the page shows what it will do.
import { batch, computed, effect, signal } from "@preact/signals";
import type { CommandId } from "../../../../engine/commands/registry.ts";
import type { SettingsPatch } from "../../../../engine/develop/settings.ts";
import type { Submission } from "../../messages.ts";
import { complain, say } from "../state/message.ts";
import { author } from "../state/person.ts";
import { giveBack, type Typed } from "../widgets/drafts.ts";
import type { PhotoMarks } from "../widgets/marks.tsx";
import { remarkOn } from "../widgets/wording.ts";
import { newestOnly } from "./pending.ts";
import { fetchData, Offline, online, serverRun } from "./server.ts";
import { stored } from "./stored.ts";

/** Saved changes are remembered for a while, for answers that were asked for before them. */
const REMEMBERED = 100;
/** Longer than a double click or a key's repeat takes. */
const MERGE_MS = 600;

export interface ChangeOptions {
  /** What to show until it is saved. */
  marks?: PhotoMarks;
  settings?: SettingsPatch;
  /** The photos that it will change, if that is more than it names. */
  photos?: number[];
  /** It waits a moment, and the next change with the same name takes its place. */
  merges?: string;
  /** Goes back into its field if the change is refused. */
  typed?: Typed;
  /** The id by which later changes name the mask that this one adds. */
  standIn?: number;
  /** For long work, which must not hold up the changes after it. */
  taskTitle?: string;
}

interface Change extends Submission, ChangeOptions {
  number: number;
  notBefore: number;
}

const unsaved = stored<Change[]>("unsaved", []);
const saved = signal<Change[]>([]);
const maskIds = stored<Record<number, number>>("maskIds", {});
let lastNumber = unsaved.peek().at(-1)?.number ?? 0;

export const unsavedCount = computed(() => unsaved.value.length);
/** The number of the last change that the server has answered. */
export const answeredUpTo = signal(0);

/** Returns the change's number. */
export function save(command: CommandId, params: Submission["params"], options: ChangeOptions = {}): number {
  const by = author();
  const notBefore = options.merges && by.actor === "person" ? Date.now() + MERGE_MS : 0;
  const change = { ...options, ...by, key: crypto.randomUUID(), number: ++lastNumber, command, params, notBefore };
  const last = unsaved.peek().at(-1);
  const replaces = options.merges && last?.merges === options.merges && !last.firstRun;
  unsaved.value = [...unsaved.peek().slice(0, replaces ? -1 : undefined), change];
  sendAll();
  return change.number;
}

/** The changes that an answer may not show, given `answeredUpTo` as it was when that answer was asked for. */
export function changesAfter(asOf: number): Change[] {
  return [...saved.value, ...unsaved.value].filter(({ number }) => number > asOf);
}

const photoSets = new WeakMap<Change, Set<number>>();

export function photosOf(change: Change): Set<number> {
  const { photos, params } = change;
  if (!photoSets.has(change)) photoSets.set(change, new Set(photos ?? (params.ids ?? [params.id]) as number[]));
  return photoSets.get(change)!;
}

/** The marks or the settings that such changes give a photo. */
export function expected<Part extends "marks" | "settings">(part: Part, id: number, asOf: number): Change[Part] {
  const changes = changesAfter(asOf).filter((change) => change[part] && photosOf(change).has(id));
  return changes.length > 0 ? Object.assign({}, ...changes.map((change) => change[part])) : undefined;
}

/** A mask's own id, for one that was made under a stand-in. */
export function savedMaskId(id: number): number {
  return maskIds.value[id] ?? id;
}

const sendAll = newestOnly(async (): Promise<void> => {
  while (online.peek() && unsaved.peek().length > 0) {
    const [first, ...others] = unsaved.peek();
    const wait = others.length > 0 ? 0 : first.notBefore - Date.now();
    if (wait > 0) return void setTimeout(sendAll, wait);
    const change = { firstRun: serverRun.peek(), ...first };
    unsaved.value = [change, ...others];
    try {
      settle(change, await send(change));
    } catch (error) {
      if (error instanceof Offline) return;
      settle(change, error as Error);
    }
  }
});

function send({ key, command, params, actor, client, taskTitle, firstRun }: Change): Promise<object> {
  const mask = typeof params.mask === "number" ? savedMaskId(params.mask) : undefined;
  return fetchData("changes", { key, command, params: { ...params, mask }, actor, client, taskTitle, firstRun });
}

function settle(change: Change, outcome: object): void {
  batch(() => {
    unsaved.value = unsaved.peek().slice(1);
    answeredUpTo.value = change.number;
    if (outcome instanceof Error) {
      if (change.typed) giveBack(change.typed);
      return complain(outcome);
    }
    saved.value = [...saved.peek().slice(-REMEMBERED), change];
    if (change.standIn) maskIds.value = { ...maskIds.peek(), [change.standIn]: (outcome as { mask: number }).mask };
    const remark = remarkOn(outcome);
    if (remark) say(remark);
  });
}

effect(() => void (online.value && sendAll()));
