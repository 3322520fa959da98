/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
import { type JSX, render } from "preact";
import type { Panel, ViewName } from "../messages.ts";
import { answerRequest } from "./agent.ts";
import { Compare, Detail } from "./detail.tsx";
import { DevelopPanel } from "./develop_panel.tsx";
import { ExportPanel } from "./export_panel.tsx";
import { Filmstrip, Grid } from "./grid.tsx";
import { InfoPanel } from "./info_panel.tsx";
import { onKey, showPhoto } from "./keys.ts";
import { active, agentActivity, onNotice, refresh } from "./library.ts";
import { connection, listen, request } from "./server.ts";
import { Sidebar } from "./sidebar.tsx";
import { FilterBar, StatusBar } from "./toolbar.tsx";
import { Button, Choice } from "./widgets.tsx";
import { complain, message, show, ui } from "./window_state.ts";

const VIEWS = { grid: "Grid", detail: "Detail", compare: "Compare" };
const PANELS = { info: "Info", develop: "Develop", export: "Export" };
const TROUBLES: Record<string, string> = {
  lost: "Lighthand is not running. Reconnecting…",
  refused: "This page needs the table link that lighthand serve printed.",
};

function LightTable(): JSX.Element {
  const [view, panel, id] = [ui.view.value, ui.panel.value, active.value];
  const trouble = TROUBLES[connection.value];
  return (
    <>
      <header>
        <h1>Lighthand</h1>
        <Choice<ViewName>
          widget="mode"
          name="View"
          options={VIEWS}
          value={view}
          onChange={(view) => (view === "grid" ? show : showPhoto)({ view })}
        />
        <p class="activity" role="status">
          {agentActivity.value && (
            <>
              <b>Agent</b> {agentActivity.value}
            </>
          )}
        </p>
        <Choice<Panel>
          widget="panel"
          name="Panel"
          options={PANELS}
          value={panel}
          onChange={(panel) => showPhoto({ panel })}
        />
      </header>
      <Sidebar />
      <main>
        {view === "grid"
          ? (
            <>
              <FilterBar />
              <Grid />
            </>
          )
          : view === "detail"
          ? <Detail />
          : <Compare />}
        <StatusBar />
        {view !== "grid" && <Filmstrip />}
        {trouble
          ? <p class="message error" role="alert">{trouble}</p>
          : message.value && (
            <p class={message.value.error ? "message error" : "message"} role="alert">
              {message.value.text}
              <Button widget="message.close" name="Close the message" onClick={() => message.value = undefined}>
                ×
              </Button>
            </p>
          )}
      </main>
      <aside aria-label={PANELS[panel]}>
        {panel === "export"
          ? <ExportPanel />
          : id === undefined
          ? <p class="hint">Select a photo.</p>
          : panel === "info"
          ? <InfoPanel id={id} />
          : <DevelopPanel id={id} />}
      </aside>
    </>
  );
}

render(<LightTable />, document.getElementById("table")!);
addEventListener("keydown", onKey);
addEventListener("focus", () => request("focus", {}).catch(() => {}));
listen(() => refresh().catch(complain), (event) => "request" in event ? answerRequest(event) : onNotice(event));
