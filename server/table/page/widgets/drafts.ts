import { stored } from "../link/stored.ts";

export type TextField = HTMLInputElement | HTMLTextAreaElement;

/** Text with the field that it was typed in. */
export interface Typed {
  field: string;
  text: string;
}

/** The text that has not been saved, by field. It outlasts the field, and a reload. */
export const drafts = stored<Record<string, string | undefined>>("drafts", {});

export function setDraft(field: string, text: string | undefined): void {
  drafts.value = { ...drafts.peek(), [field]: text };
}

/** Puts refused text back, before anything that has been typed since. */
export function giveBack({ field, text }: Typed): void {
  setDraft(field, [text, drafts.peek()[field]].filter(Boolean).join(", "));
}

export function isTextField(element: unknown): element is TextField {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

export function holdsDraft(element: unknown): boolean {
  return isTextField(element) && element.classList.contains("draft");
}
