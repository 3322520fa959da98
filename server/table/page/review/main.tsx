/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
// The app that `review_photos` shows in a chat.
import { signal } from "@preact/signals";
import { type JSX, render } from "preact";
import { clamp } from "../../../../engine/image/clamp.ts";
import type { ReviewedPhoto } from "../../review_actions.ts";
import { Button, Choice } from "../widgets/buttons.tsx";
import { Caption, describe, MarkButtons, marksForKey } from "../widgets/marks.tsx";
import { counted, stepName } from "../widgets/wording.ts";
import {
  containerStyle,
  fillsContainer,
  hostContext,
  isFullscreen,
  noteHostContext,
  toggleFullscreen,
} from "./container.ts";
import { app, dataOf, type PictureKind } from "./host.ts";
import { Picture } from "./picture.tsx";
import {
  activeIndex,
  allSaved,
  complain,
  hasChosen,
  ids,
  mark,
  message,
  PAGE,
  pageIds,
  pageStart,
  photoOf,
  refresh,
  reverseStep,
  sendChoices,
  total,
} from "./review.ts";

const VIEWS = { thumbnail: "Grid", enlarge: "Large", compare: "Before and after" };

const view = signal<PictureKind>("thumbnail");
/** An undo is under way, whose button must not be pressed again. */
const reversing = signal(false);

const activeId = (): number | undefined => ids.value?.[activeIndex.value];

function moveBy(places: number): void {
  activeIndex.value = clamp(activeIndex.value + places, 0, (ids.value?.length ?? 1) - 1);
}

function Tile({ id, index }: { id: number; index: number }): JSX.Element {
  const photo = photoOf(id);
  return (
    <div
      class={`thumbnail ${photo?.flag ?? ""} ${id === activeId() ? "active" : ""}`}
      role="option"
      data-widget={`photo.${id}`}
      aria-selected={id === activeId()}
      aria-label={photo ? describe(photo) : "Loading"}
      onClick={() => activeIndex.value = index}
      onDblClick={() => view.value = "enlarge"}
    >
      <Picture kind="thumbnail" id={id} />
      {photo && <Caption photo={photo} />}
    </div>
  );
}

function Toolbar(): JSX.Element {
  const count = ids.value!.length;
  const isGrid = view.value === "thumbnail";
  const [first, stride] = isGrid ? [pageStart.value, PAGE] : [activeIndex.value, 1];
  const range = isGrid ? `${first + 1} to ${first + pageIds.value.length}` : first + 1;
  return (
    <div class="bar">
      <Choice<PictureKind>
        widget="view"
        name="View"
        options={VIEWS}
        value={view.value}
        onChange={(it) => view.value = it}
      />
      <span class="gap" />
      <small>
        {count > stride ? `${range} of ${count}` : counted(count, "photo")}
        {total.value > count && ` (of ${total.value} in all)`}
      </small>
      {count > stride && (
        <span>
          <Button widget="previous" name="Previous" repeats disabled={first === 0} onClick={() => moveBy(-stride)}>
            ‹
          </Button>
          <Button widget="next" name="Next" repeats disabled={first + stride >= count} onClick={() => moveBy(stride)}>
            ›
          </Button>
        </span>
      )}
      {hostContext.value?.availableDisplayModes?.includes("fullscreen") && (
        <Button
          widget="fullscreen"
          pressed={isFullscreen.value}
          onClick={() => toggleFullscreen().catch(complain)}
        >
          Full screen
        </Button>
      )}
    </div>
  );
}

function AgentSteps({ photo: { id, done, undone } }: { photo: ReviewedPhoto }): JSX.Element {
  const button = (widget: string, text: string, ...request: Parameters<typeof reverseStep>): JSX.Element => {
    const press = (): void => {
      reversing.value = true;
      reverseStep(...request).then(() => reversing.value = false);
    };
    return (
      <Button key={`${widget} ${request[2]}`} widget={widget} disabled={reversing.value} onClick={press}>{text}</Button>
    );
  };
  return (
    <div class="steps chips">
      {done && (
        <p>
          <b>{done.client ?? "Agent"}</b> {stepName(done.label)}
        </p>
      )}
      {done && button("undo", done.changed > 1 ? "Undo in this photo" : "Undo", "undo", id, done.id)}
      {done && done.changed > 1 && button("undo.all", `Undo in all ${done.changed}`, "undo", id, done.id, true)}
      {undone && button("redo", `Redo: ${stepName(undone.label.replace(/^Part of: /, ""))}`, "redo", id, undone.id)}
    </div>
  );
}

function ActivePhoto({ photo }: { photo: ReviewedPhoto }): JSX.Element {
  const words = [photo.title, photo.caption].filter(Boolean).join(" · ");
  return (
    <div class="about">
      <div class="bar">
        <b class="file">{photo.fileName}</b>
        <MarkButtons widget="mark" verb="Set" marks={photo} onChange={(marks) => mark(photo.id, marks)} />
        <span class="gap" />
        <Button widget="send" class="offered" disabled={!hasChosen.value} onClick={sendChoices}>Send my choices</Button>
      </div>
      {words && <p class="words">{words}</p>}
      <AgentSteps photo={photo} />
    </div>
  );
}

function Review(): JSX.Element {
  const id = activeId();
  const photo = photoOf(id);
  const said = message.value;
  return (
    <div class={fillsContainer.value ? "review filling" : "review"} style={containerStyle.value}>
      {id === undefined ? !said && <p class="waiting">Getting the photos…</p> : <Toolbar />}
      {id !== undefined && view.value === "thumbnail" && (
        <div class="tiles" role="listbox" tabIndex={0} aria-label="Photos">
          {pageIds.value.map((id, offset) => <Tile key={id} id={id} index={pageStart.value + offset} />)}
        </div>
      )}
      {id !== undefined && view.value !== "thumbnail" && (
        <div class="large">
          <Picture key={`${view.value} ${id}`} kind={view.value} id={id} />
        </div>
      )}
      {photo && <ActivePhoto photo={photo} />}
      {said && <p class={said.error ? "message error" : "message"} role="alert">{said.text}</p>}
    </div>
  );
}

function columns(): number {
  const tiles = document.querySelector(".tiles");
  return tiles ? getComputedStyle(tiles).gridTemplateColumns.split(" ").length : 1;
}

const KEYS: Record<string, () => unknown> = {
  "ArrowLeft": () => moveBy(-1),
  "ArrowRight": () => moveBy(1),
  "ArrowUp": () => moveBy(-columns()),
  "ArrowDown": () => moveBy(columns()),
  "g": () => view.value = "thumbnail",
  "Escape": () => view.value = "thumbnail",
  "e": () => view.value = "enlarge",
  "\\": () => view.value = view.value === "compare" ? "enlarge" : "compare",
};

addEventListener("keydown", (event) => {
  const id = activeId();
  const marks = marksForKey(event.key, photoOf(id));
  if (id === undefined || event.metaKey || event.ctrlKey || !(marks || event.key in KEYS)) return;
  event.preventDefault();
  if (marks) mark(id, marks);
  else KEYS[event.key]();
});

app.addEventListener("toolresult", (result) => {
  try {
    const shown = dataOf<{ ids?: number[]; total: number }>(result);
    if (!shown.ids) throw new Error("The photos were not ready in time. Ask your agent to show them again.");
    [ids.value, total.value] = [shown.ids, shown.total];
    if (shown.ids.length === 1) view.value = "enlarge";
  } catch (error) {
    complain(error);
  }
});
app.addEventListener("toolcancelled", () => message.value = { text: "The agent did not finish showing these photos." });
app.addEventListener("hostcontextchanged", noteHostContext);
// The client waits for this answer before it takes the app away.
app.onteardown = () => allSaved().then(() => ({}));
pageIds.subscribe(() => void refresh());
// The agent may have gone on working since the person last looked.
addEventListener("focus", () => refresh());

render(<Review />, document.getElementById("table")!);
app.connect().then(() => noteHostContext(app.getHostContext()), complain);
