import type { JSX } from "preact";
import { unsavedCount } from "../link/outbox.ts";
import { connection } from "../link/server.ts";
import { tasks } from "../link/tasks.ts";
import { message } from "../state/message.ts";
import { Button } from "../widgets/buttons.tsx";
import { counted } from "../widgets/wording.ts";
import { Task } from "./task.tsx";

const TROUBLES: Record<string, string> = {
  lost: "Lighthand is not running. Reconnecting…",
  refused: "This page needs the table link that Lighthand printed when it started.",
};

export function Notices(): JSX.Element {
  const trouble = TROUBLES[connection.value];
  const waiting = unsavedCount.value;
  return (
    <div class="notices">
      {tasks.value.map((task) => <Task key={task.key} task={task} />)}
      {trouble && (
        <p class="message error" role="alert">
          {trouble}
          {waiting > 0 && ` ${counted(waiting, "change")} will be saved when it is back. Keep this tab open.`}
        </p>
      )}
      {message.value && (
        <p class={message.value.error ? "message error" : "message remark"} role="alert">
          {message.value.text}
          <Button widget="message.close" name="Close the message" onClick={() => message.value = undefined}>×</Button>
        </p>
      )}
    </div>
  );
}
