import type { WindowReply, WindowRequest, WindowRequests } from "../messages.ts";
import { click, gesture, pressKey, typeText, widgetElements } from "./input.ts";
import { active, refresh, selection, shown, state } from "./library.ts";
import { showPhoto } from "./keys.ts";
import { settled } from "./pending.ts";
import { screenshot } from "./screenshot.ts";
import { driver, photosIn, request } from "./server.ts";
import { isTextField } from "./widgets.tsx";
import { message, show, ui, windowState } from "./window_state.ts";

const LISTED = 200;

function inspect(): object {
  const cells = widgetElements().filter((element) =>
    /^(photo|compare)\./.test(element.dataset.widget!) && inSight(element)
  );
  return {
    ...windowState(),
    mode: ui.view.value,
    width: innerWidth,
    height: innerHeight,
    source: state.value.source,
    filter: state.value.filter,
    photos: shown.value.length,
    visible: ui.view.value === "detail"
      ? [active.value].filter(Boolean)
      : cells.map(({ dataset }) => Number(dataset.widget!.split(".")[1])),
    selection: [...selection.value].slice(0, LISTED),
    active: active.value,
    focus: (document.activeElement as HTMLElement | null)?.dataset?.widget,
    message: message.value?.text,
  };
}

function inSight(element: Element): boolean {
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}

function listWidgets({ filter = "" }: WindowRequests["widgets"]): object {
  const all = widgetElements().map((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const on = element.ariaPressed ?? element.ariaSelected ?? element.ariaExpanded;
    return {
      id: element.dataset.widget!,
      role: element.role ?? (isTextField(element) ? "textbox" : "button"),
      name: element.ariaLabel ?? element.textContent,
      value: isTextField(element) ? element.value : element.ariaValueNow ? Number(element.ariaValueNow) : undefined,
      on: on === "true" || undefined,
      disabled: element.matches(":disabled") || undefined,
      rect: [x, y, width, height].map(Math.round),
    };
  }).filter(({ id, name }) => `${id} ${name}`.toLowerCase().includes(filter.toLowerCase()));
  return { total: all.length, widgets: all.slice(0, LISTED) };
}

async function setState({ state: change }: WindowRequests["set"]): Promise<void> {
  if (change.set) await photosIn(change.set);
  await refresh();
  (change.view === "grid" || change.set ? show : showPhoto)(change);
  if (change.set !== undefined) await refresh();
}

/** Does something as the agent, and answers with the window once the page has caught up. */
async function drive(action: () => unknown): Promise<object> {
  message.value = undefined;
  driver.value = "agent";
  try {
    await action();
    await settled();
  } finally {
    driver.value = "person";
  }
  const said = message.peek();
  if (said?.error) throw new Error(said.text);
  return inspect();
}

function perform({ action, args }: WindowRequest): object | Promise<object> {
  switch (action) {
    case "inspect":
      return inspect();
    case "widgets":
      return listWidgets(args);
    case "screenshot":
      return screenshot(args);
    case "set":
      return drive(() => setState(args));
    case "click":
      return drive(() => click(args));
    case "key":
      return drive(() => pressKey(args));
    case "type":
      return drive(() => typeText(args));
    case "pointer":
      return drive(() => gesture(args));
  }
}

export async function answerRequest(asked: WindowRequest): Promise<void> {
  const { wanted } = await (await request(`requests/${asked.request}/pickup`, {})).json();
  if (!wanted) return;
  const reply: WindowReply = await settled()
    .then(async () => ({ result: await perform(asked) }))
    .catch((error) => ({ error: error.message }));
  await request(`requests/${asked.request}/answer`, reply);
}
