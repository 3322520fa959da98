import type { JSX } from "preact";
import { clamp } from "../../../../engine/image/clamp.ts";
import type { Panel, ViewName, WindowState } from "../../messages.ts";
import { acceptOffer, offer } from "../state/follow.ts";
import { agentActivity } from "../state/library.ts";
import { shown } from "../state/listing.ts";
import { useRow } from "../state/rows.ts";
import { active, activeIndex, selection, showPhoto } from "../state/selection.ts";
import { drawerOpen, show, ui } from "../state/window.ts";
import { Button, Choice } from "../widgets/buttons.tsx";
import { Caption } from "../widgets/marks.tsx";
import { counted } from "../widgets/wording.ts";

const VIEWS = { grid: "Grid", detail: "Detail", compare: "Compare" };
export const PANELS = { info: "Info", develop: "Develop", export: "Export" };

export function Header(): JSX.Element {
  return (
    <header>
      <h1>Lighthand</h1>
      <Button
        widget="sidebar"
        class="drawer-button"
        expanded={drawerOpen.value}
        onClick={() => drawerOpen.value = !drawerOpen.value}
      >
        Library
      </Button>
      <Choice<ViewName>
        widget="mode"
        name="View"
        options={VIEWS}
        value={ui.view.value}
        onChange={(view) => (view === "grid" ? show : showPhoto)({ view })}
      />
      <div class="activity" role="status">
        {offer.value ? <Offer /> : <Activity />}
      </div>
      <Choice<Panel>
        widget="panel"
        name="Panel"
        options={PANELS}
        value={ui.panel.value}
        onChange={(panel) => (panel === "develop" ? showPhoto : show)({ panel })}
      />
    </header>
  );
}

function Activity(): JSX.Element | null {
  if (!agentActivity.value) return null;
  const { client = "Agent", title } = agentActivity.value;
  return (
    <p>
      <b>{client}</b> {title}
    </p>
  );
}

function Offer(): JSX.Element {
  const { place: { selection, active }, state } = offer.value!;
  const name = useRow(active)?.fileName;
  const where = selection.length > 1 ? `has selected ${counted(selection.length, "photo")}` : name && `is on ${name}`;
  return (
    <>
      <p>
        <b>Your agent</b> {!state && where || "has something to show"}
      </p>
      <Button widget="follow" class="offered" onClick={acceptOffer}>Follow the agent</Button>
      <Button widget="follow.close" name="Stay here" onClick={() => offer.value = undefined}>×</Button>
    </>
  );
}

export function StatusBar(): JSX.Element {
  const view = ui.view.value;
  const row = useRow(active.value);
  const total = shown.value.length;
  const resize = (by: number): void => show({ thumbnailSize: clamp(ui.thumbnailSize.value + by, 100, 400) });
  const place = activeIndex.value < 0
    ? "Not in this list"
    : `${activeIndex.value + 1} of ${total.toLocaleString("en")}`;
  return (
    <div class="bar status">
      <span>{view === "grid" || !row ? counted(total, "photo") : place}</span>
      {selection.value.size > 1 && <span>{selection.value.size.toLocaleString("en")} selected</span>}
      <span class="gap">{view === "detail" && row && <Caption photo={row} />}</span>
      {view === "grid" && (
        <>
          <Button widget="thumbnails.smaller" name="Smaller thumbnails" repeats onClick={() => resize(-40)}>−</Button>
          <Button widget="thumbnails.larger" name="Larger thumbnails" repeats onClick={() => resize(40)}>+</Button>
        </>
      )}
      {view === "detail" && (
        <Button
          widget="before"
          pressed={ui.before.value}
          repeats
          onClick={() => show({ before: !ui.before.value })}
        >
          Before
        </Button>
      )}
      {view !== "grid" && (
        <Choice<WindowState["zoom"]>
          widget="zoom"
          name="Zoom"
          options={{ "fit": "Fit", "100%": "100%" }}
          value={ui.zoom.value}
          onChange={(zoom) => show({ zoom })}
        />
      )}
    </div>
  );
}
