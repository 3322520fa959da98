/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
import { type JSX, render } from "preact";
import type { ServerEvent } from "../messages.ts";
import { answerRequest } from "./agent/requests.ts";
import { DevelopPanel } from "./develop/develop_panel.tsx";
import { FilterBar } from "./grid/filter_bar.tsx";
import { Filmstrip, Grid } from "./grid/grid.tsx";
import { onKey } from "./keys.ts";
import { unsavedCount } from "./link/outbox.ts";
import { listen, request } from "./link/server.ts";
import { forgetTask, noteAllTasks, noteTask } from "./link/tasks.ts";
import { Header, PANELS, StatusBar } from "./panels/bars.tsx";
import { ExportPanel } from "./panels/export_panel.tsx";
import { InfoPanel } from "./panels/info_panel.tsx";
import { Notices } from "./panels/notices.tsx";
import { Sidebar } from "./panels/sidebar.tsx";
import { Compare } from "./picture/compare.tsx";
import { Detail } from "./picture/detail.tsx";
import { notePlace, onConnected } from "./state/follow.ts";
import { noteNotice } from "./state/library.ts";
import { complain } from "./state/message.ts";
import { active } from "./state/selection.ts";
import { ui } from "./state/window.ts";
import { finishDrag } from "./widgets/drag.ts";

function SidePanel(): JSX.Element {
  const panel = ui.panel.value;
  if (panel === "export") return <ExportPanel />;
  if (active.value === undefined) return <p class="hint">Select a photo.</p>;
  return panel === "info" ? <InfoPanel /> : <DevelopPanel />;
}

function LightTable(): JSX.Element {
  const view = ui.view.value;
  const Photos = { grid: Grid, detail: Detail, compare: Compare }[view];
  return (
    <>
      <Header />
      <Sidebar />
      <main data-view={view}>
        {view === "grid" && <FilterBar />}
        <Photos />
        <StatusBar />
        {view !== "grid" && <Filmstrip />}
        <Notices />
      </main>
      <aside aria-label={PANELS[ui.panel.value]}>
        <SidePanel />
      </aside>
    </>
  );
}

function onEvent(event: ServerEvent): void {
  switch (event.kind) {
    case "hello":
      noteAllTasks(event.tasks);
      return onConnected();
    case "notice":
      notePlace(event);
      return noteNotice(event);
    case "task":
      return noteTask(event.task);
    case "dismissed":
      return forgetTask(event.key);
    case "request":
      return void answerRequest(event).catch(complain);
  }
}

/** What is unsaved outlasts a reload but not the tab, and a page cannot tell which of the two is coming. */
function beforeLeaving(event: BeforeUnloadEvent): void {
  finishDrag();
  (document.activeElement as HTMLElement | null)?.blur();
  if (unsavedCount.peek() > 0) event.preventDefault();
}

render(<LightTable />, document.getElementById("table")!);
addEventListener("keydown", onKey);
addEventListener("beforeunload", beforeLeaving);
addEventListener("focus", () => request("focus", {}).catch(complain));
listen(onEvent);
