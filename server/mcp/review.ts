// `review_photos` as an MCP App: the tool that a model calls, the tool that the app calls, and the app's address.
import { RESOURCE_MIME_TYPE, RESOURCE_URI_META_KEY } from "@modelcontextprotocol/ext-apps/server";
import type { Tool } from "@modelcontextprotocol/server";
import { z } from "zod";
import { parseArguments } from "../../engine/runtime/arguments.ts";
import { photoPage } from "../../engine/runtime/page.ts";
import { paging, photoParams } from "../../engine/runtime/params.ts";
import type { CommandRunner } from "../../engine/runtime/runner.ts";
import { resolvePhotos } from "../../engine/runtime/targets.ts";
import { performReviewAction, reviewAction } from "../table/review_actions.ts";
import type { ClientIdentity } from "./client_identity.ts";
import { listing, type ToolDefinition } from "./tool.ts";

const MOST_SHOWN = 500;

export const REVIEW_APP = {
  uri: "ui://lighthand/review.html",
  name: "review",
  description: "The app that review_photos shows",
  mimeType: RESOURCE_MIME_TYPE,
  // With no `csp`, the client lets the app reach no address at all.
  _meta: { ui: { prefersBorder: true, availableDisplayModes: ["inline", "fullscreen"] } },
};

const shownPhotos = z.strictObject({ ...photoParams, offset: paging.offset });

export function reviewTool(runner: CommandRunner): ToolDefinition {
  return {
    name: "review_photos",
    title: "Review photos",
    description: "Show photos in the chat, for the user to compare, mark or undo your edits. You are told their " +
      "choices. Without MCP Apps, a contact sheet.",
    effect: "read",
    meta: { ui: { resourceUri: REVIEW_APP.uri }, [RESOURCE_URI_META_KEY]: REVIEW_APP.uri },
    schema: shownPhotos,
    run(args, call) {
      if (!call.showsApps) return runner.run("photo.contactSheet", args, call);
      const { offset, ...named } = parseArguments("review_photos", shownPhotos, args);
      return runner.scheduler.perform("Show photos", call, async () => {
        const closed = runner.closedBecause();
        if (closed) throw new Error(closed);
        const photos = await resolvePhotos((await runner.workspace()).catalog, named);
        const { items: ids, nextOffset } = photoPage(photos, offset, MOST_SHOWN);
        return { ids, total: photos.length, nextOffset, note: "The user sees these now. Wait for their answer." };
      });
    },
  };
}

/** Listed only to clients that show apps, which keep it from their model. */
const APP_TOOL: Omit<ToolDefinition, "run"> = {
  name: "review_action",
  title: "Act in the photo review",
  description: "What the person does in review_photos. Only its app calls this.",
  effect: "write",
  meta: { ui: { visibility: ["app"] } },
  schema: reviewAction,
};

export function appTool(runner: CommandRunner): ToolDefinition {
  return {
    ...APP_TOOL,
    run(args, call) {
      // Its changes are recorded as the person's, so a model that guesses its name must not get to make them.
      if (!call.showsApps) throw new Error(`Only the app of review_photos can call ${APP_TOOL.name}.`);
      return performReviewAction(runner, parseArguments(APP_TOOL.name, reviewAction, args), call);
    },
  };
}

/** A tool list as it is for a client that shows apps, or for one that does not. */
export function listFor({ showsApps }: ClientIdentity, tools: Tool[]): Tool[] {
  return showsApps ? [...tools, listing(APP_TOOL)] : tools.map(({ _meta, ...tool }) => tool);
}
