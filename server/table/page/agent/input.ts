import type { WindowRequests } from "../../messages.ts";
import { nextTask } from "../link/pending.ts";
import { isTextField, type TextField } from "../widgets/drafts.ts";

// An agent's input is events sent to the real elements. A browser takes no action of its own on such events, so the
// few that matter (focus, Tab, Enter on a button, editing text) are supplied here.

const FOCUSABLE = "button:enabled, input, textarea, [tabindex='0']";
/** No real pointer's, so that the person's mouse and an agent's drag do not mix. */
const POINTER_ID = 9999;
const KEY_NAMES = ["Enter", "Escape", "Tab", "Backspace", "Delete", "Home", "End"];
const KEY_ALIASES: Record<string, string> = {
  ...Object.fromEntries(KEY_NAMES.map((name) => [name.toLowerCase(), name])),
  ...Object.fromEntries(
    ["Left", "Right", "Up", "Down"].flatMap((way) =>
      [way, `Arrow${way}`].map((name) => [name.toLowerCase(), `Arrow${way}`])
    ),
  ),
  esc: "Escape",
  return: "Enter",
  space: " ",
  backslash: "\\",
};

export function widgetElements(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>("[data-widget]")];
}

function send(target: Element, type: string, clientX: number, clientY: number, detail = 1): void {
  const options = { bubbles: true, cancelable: true, isPrimary: true, pointerId: POINTER_ID };
  target.dispatchEvent(new PointerEvent(type, { ...options, clientX, clientY, detail }));
}

function moveFocus(to: HTMLElement | null): void {
  const from = document.activeElement as HTMLElement | null;
  if (from === to) return;
  // A window in the background moves the focus without saying so.
  if (!document.hasFocus()) {
    from?.dispatchEvent(new FocusEvent("blur"));
    from?.dispatchEvent(new FocusEvent("focusout"));
  }
  if (to) to.focus();
  else from?.blur();
  if (isTextField(to)) to.select();
}

export async function click({ widget, x = 0, y = 0, count }: WindowRequests["click"]): Promise<void> {
  let target = widget === undefined
    ? document.elementFromPoint(x, y)
    : widgetElements().find(({ dataset }) => dataset.widget === widget);
  if (!target) {
    throw new Error(
      widget === undefined
        ? `${x}, ${y} is outside the window, which is ${innerWidth} by ${innerHeight}.`
        : `There is no widget "${widget}" on show. list_widgets has those that are.`,
    );
  }
  if (target.matches(":disabled")) throw new Error("That widget is disabled.");
  if (widget !== undefined) {
    target.scrollIntoView({ block: "nearest" });
    // A slider is pressed on its knob, so that a click gives it the focus without moving it.
    const box = (target.querySelector(".knob") ?? target).getBoundingClientRect();
    [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  }
  moveFocus(target.closest<HTMLElement>(FOCUSABLE));
  for (let detail = 1; detail <= count; detail++) {
    for (const type of ["pointerdown", "pointerup", "click", ...detail === 2 ? ["dblclick"] : []]) {
      await nextTask();
      target = target.isConnected ? target : document.elementFromPoint(x, y)!;
      send(target, type, x, y, detail);
    }
  }
}

export async function gesture({ events }: WindowRequests["pointer"]): Promise<void> {
  const stage = document.querySelector("[data-stage]");
  if (!stage) throw new Error('No picture is on show. Use set_ui first, as in {"state": {"tool": "crop"}}.');
  if (events[0].kind !== "down" || events.at(-1)!.kind !== "up") {
    throw new Error('A gesture starts with "down" and ends with "up".');
  }
  const box = stage.getBoundingClientRect();
  for (const { kind, x, y } of events) {
    const [clientX, clientY] = [box.x + x * box.width, box.y + y * box.height];
    const under = document.elementFromPoint(clientX, clientY);
    const target = under && stage.contains(under) ? under : stage.querySelector(".overlay") ?? stage;
    send(target, { down: "pointerdown", drag: "pointermove", up: "pointerup" }[kind], clientX, clientY);
    await nextTask();
  }
}

export function pressKey({ key: typed, cmd, shift, alt }: WindowRequests["key"]): void {
  const key = KEY_ALIASES[typed.toLowerCase()] ?? typed;
  if ([...key].length > 1 && !Object.values(KEY_ALIASES).includes(key)) {
    throw new Error(
      `Unknown key "${typed}". Give one character, Space, ArrowLeft and the like, or ${KEY_NAMES.join(", ")}.`,
    );
  }
  const target = document.activeElement as HTMLElement;
  const options = { key, ctrlKey: cmd, shiftKey: shift, altKey: alt, bubbles: true, cancelable: true };
  const wasHandled = !target.dispatchEvent(new KeyboardEvent("keydown", options));
  // An agent types with a tool of its own, so after Enter its keys can safely be shortcuts again.
  if (wasHandled && key === "Enter" && isTextField(target)) moveFocus(null);
  if (wasHandled) return;
  if (key === "Tab") {
    const order = [...document.querySelectorAll<HTMLElement>(FOCUSABLE)];
    moveFocus(order.at((order.indexOf(target) + (shift ? -1 : 1)) % order.length)!);
  } else if (target instanceof HTMLButtonElement && (key === "Enter" || key === " ")) {
    target.click();
  } else if (isTextField(target)) {
    if (cmd && key === "a") target.select();
    else if (key === "Backspace") replaceSelection(target, "", target.selectionStart === target.selectionEnd ? 1 : 0);
    else if (!cmd && [...key].length === 1) replaceSelection(target, key);
  }
}

export function typeText({ text }: WindowRequests["type"]): void {
  const field = document.activeElement;
  if (!isTextField(field)) throw new Error("No text field has the focus. Click one first.");
  replaceSelection(field, text);
}

function replaceSelection(field: TextField, text: string, back = 0): void {
  field.setRangeText(text, Math.max(0, field.selectionStart! - back), field.selectionEnd!, "end");
  field.dispatchEvent(new InputEvent("input", { bubbles: true }));
}
