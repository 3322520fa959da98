import type { WindowReply, WindowRequest, WindowRequests, WindowState } from "../../messages.ts";
import { settled } from "../link/pending.ts";
import { fetchData, request } from "../link/server.ts";
import { follow, libraryPlace, offer } from "../state/follow.ts";
import { fetchListing, shown, source, sourceName } from "../state/listing.ts";
import { message } from "../state/message.ts";
import { asAgent, handOver, hasHandsOn, YIELD_AFTER_MS } from "../state/person.ts";
import { active, selection, showPhoto } from "../state/selection.ts";
import { show, ui, windowState } from "../state/window.ts";
import { isTextField } from "../widgets/drafts.ts";
import { click, gesture, pressKey, typeText, widgetElements } from "./input.ts";
import { screenshot } from "./screenshot.ts";

const PERSON_AT_WORK = "The person is working in the window, so nothing was done. The page offers them to follow " +
  "you. Other tools work as usual.";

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
    source: sourceName(),
    filter: source.value?.filter,
    photos: shown.value.length,
    visible: ui.view.value === "detail"
      ? [active.value].filter(Boolean)
      : cells.map(({ dataset }) => Number(dataset.widget!.split(".")[1])),
    selection: [...selection.value].slice(0, LISTED),
    active: active.value,
    focus: (document.activeElement as HTMLElement | null)?.dataset?.widget,
    message: message.value?.text,
    offersToFollow: offer.value && true,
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
  if (change.set) await fetchListing({ set: change.set });
  show(change);
  if (ui.view.peek() !== "grid" && active.peek() === undefined) showPhoto({});
}

/** Waits for the person's next pause, if it comes soon. */
async function waitForPause(): Promise<void> {
  for (const end = Date.now() + YIELD_AFTER_MS + 1000; hasHandsOn() && Date.now() < end;) {
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

/** Does something as the agent, from where the agent is, and answers with the window once the page has caught up. */
async function drive(client: string | undefined, action: () => unknown, state?: Partial<WindowState>): Promise<object> {
  await waitForPause();
  const place = await libraryPlace();
  if (hasHandsOn()) {
    offer.value = { place, state };
    throw new Error(PERSON_AT_WORK);
  }
  handOver();
  const saidBefore = message.peek();
  await asAgent(client, async () => {
    follow(place);
    await settled();
    await action();
    await settled();
  });
  const said = message.peek();
  if (!said?.error || said === saidBefore) return inspect();
  // It is the agent's error, and not for the person to deal with.
  message.value = saidBefore;
  throw new Error(said.text);
}

function perform({ action, args, client }: WindowRequest): object | Promise<object> {
  switch (action) {
    case "inspect":
      return inspect();
    case "widgets":
      return listWidgets(args);
    case "screenshot":
      return screenshot(args);
    case "set":
      return drive(client, () => setState(args), args.state);
    case "click":
      return drive(client, () => click(args));
    case "key":
      return drive(client, () => pressKey(args));
    case "type":
      return drive(client, () => typeText(args));
    case "pointer":
      return drive(client, () => gesture(args));
  }
}

export async function answerRequest(asked: WindowRequest): Promise<void> {
  const { wanted } = await fetchData<{ wanted: boolean }>(`requests/${asked.request}/pickup`, {});
  if (!wanted) return;
  const reply: WindowReply = await settled()
    .then(async () => ({ result: await perform(asked) }))
    .catch((error) => ({ error: error.message }));
  await request(`requests/${asked.request}/answer`, reply);
}
