import type { TaskReport } from "../../messages.ts";
import { complain } from "../state/message.ts";
import { announcedChanges } from "./live_query.ts";
import { request } from "./server.ts";
import { stored } from "./stored.ts";

/** The server's tasks. They are kept here too, so that one that a stopped server took with it can be reported. */
export const tasks = stored<TaskReport[]>("tasks", []);

export function noteTask(task: TaskReport): void {
  const index = tasks.peek().findIndex(({ key }) => key === task.key);
  tasks.value = index < 0 ? [...tasks.peek(), task] : tasks.peek().with(index, task);
  if (task.state !== "running") announcedChanges.value++;
}

/** Takes the list of a server that the page has just reached. */
export function noteAllTasks(known: TaskReport[]): void {
  const others = tasks.peek().filter(({ key }) => !known.some((task) => task.key === key));
  const ended = (task: TaskReport): TaskReport =>
    task.state === "running" ? { ...task, state: "failed", error: "Lighthand stopped before it was finished." } : task;
  tasks.value = [...others.map(ended), ...known];
}

export function forgetTask(key: string): void {
  tasks.value = tasks.peek().filter((task) => task.key !== key);
}

export function cancelTask(key: string): void {
  request(`tasks/${key}/cancel`, {}).catch(complain);
}

export function dismissTask(key: string): void {
  forgetTask(key);
  request(`tasks/${key}/dismiss`, {}).catch(complain);
}
