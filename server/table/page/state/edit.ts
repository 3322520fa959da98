// The develop settings of the photo in the detail view.
import { batch, computed, signal } from "@preact/signals";
import type { CommandId, ResultOf } from "../../../../engine/commands/registry.ts";
import type { SettingsPatch } from "../../../../engine/develop/settings.ts";
import { liveQuery } from "../link/live_query.ts";
import { type ChangeOptions, expected, save } from "../link/outbox.ts";
import { command } from "../link/server.ts";
import { active } from "./selection.ts";
import { ui } from "./window.ts";

export type Control = ResultOf<"develop.controls">["controls"][number];

export interface Edit extends Omit<ResultOf<"develop.get">, "settings"> {
  /** By dotted id, with what is not saved yet and what is being tried. */
  settings: SettingsPatch;
  controls: Control[];
}

/** Settings that are being tried on one photo, for as long as the pointer is held. */
const trial = signal<{ id: number; settings: SettingsPatch } | undefined>(undefined);

export function tryOut(id: number, settings?: SettingsPatch): void {
  trial.value = settings && { id, settings };
}

export function trialOn(id: number): SettingsPatch | undefined {
  return trial.value?.id === id ? trial.value.settings : undefined;
}

/** Ends a trial by saving it. `settings` is what the command comes to. */
export function saveEdit(id: number, command: CommandId, params: object, options: ChangeOptions): void {
  batch(() => {
    save(command, { id, ...params }, options);
    tryOut(id);
  });
}

export function saveSettings(id: number, settings: SettingsPatch, options: ChangeOptions = {}): void {
  saveEdit(id, "develop.set", { settings }, { settings, ...options });
}

function flatten(nested: object, prefix = ""): SettingsPatch {
  const parts = Object.entries(nested).map(([name, value]) => {
    const isGroup = typeof value === "object" && value !== null && !Array.isArray(value);
    return isGroup ? flatten(value, `${prefix}${name}.`) : { [prefix + name]: value };
  });
  return Object.assign({}, ...parts);
}

const loaded = liveQuery(() => ui.view.value === "detail" ? active.value : undefined, async (id): Promise<Edit> => {
  const [developed, { controls }] = await Promise.all([
    command("develop.get", { id }),
    command("develop.controls", { id }),
  ]);
  return { ...developed, settings: flatten(developed.settings), controls };
});

/** The last edit to be loaded. Until the next arrives, it may be the photo's before. */
export const latestEdit = computed((): Edit | undefined => {
  if (!loaded.latest.value) return undefined;
  const { value, asOf } = loaded.latest.value;
  return { ...value, settings: { ...value.settings, ...expected("settings", value.id, asOf), ...trialOn(value.id) } };
});

export const edit = computed(() => latestEdit.value?.id === active.value ? latestEdit.value : undefined);
