// Enter leaves the focus in a field, so that what is typed next is text and not a run of shortcuts. Escape leaves it.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { drafts, setDraft, type TextField, type Typed } from "./drafts.ts";

interface TextProps {
  widget: string;
  name: string;
  placeholder?: string;
  /** Shift+Enter starts a new line. */
  multiline?: boolean;
}

interface InputProps extends TextProps {
  field: string;
  value: string;
  onInput?(text: string): void;
  onEnter(input: TextField): void;
  onEscape?(): void;
  onBlur?(): void;
}

function Input(props: InputProps): JSX.Element {
  const { widget, name, placeholder, multiline, field, value } = props;
  const draft = drafts.value[field];
  const Tag = (multiline ? "textarea" : "input") as "input";
  const onKeyDown = (event: KeyboardEvent): void => {
    // An input method's own Enter and Escape. Safari has ended the composition by then, but still sends code 229.
    if (event.isComposing || event.keyCode === 229) return;
    const input = event.currentTarget as TextField;
    if (event.key === "Enter" && !(multiline && event.shiftKey)) props.onEnter(input);
    else if (event.key === "Escape") {
      props.onEscape?.();
      setDraft(field, undefined);
      input.blur();
    } else return;
    event.preventDefault();
  };
  return (
    <Tag
      data-widget={widget}
      class={draft ? "draft" : undefined}
      aria-label={name}
      placeholder={placeholder}
      spellcheck={false}
      value={draft ?? value}
      onInput={({ currentTarget }) => {
        setDraft(field, currentTarget.value);
        props.onInput?.(currentTarget.value);
      }}
      onBlur={props.onBlur}
      onKeyDown={onKeyDown}
    />
  );
}

interface FieldProps extends TextProps {
  value: string;
  /** What the text is about. A draft never shows under another subject. */
  subject?: string;
  leavesOnEnter?: boolean;
  onCommit(text: string, typed: Typed): void;
}

/** A value that is saved by Enter, by leaving it, or by its going away. It goes to what it was typed for. */
export function Field({ value, subject = "", leavesOnEnter, onCommit, ...rest }: FieldProps): JSX.Element {
  const field = `${rest.widget} ${subject}`;
  const unsaved = useRef<(() => void) | undefined>(undefined);
  const onInput = (text: string): void => {
    unsaved.current = () => {
      setDraft(field, undefined);
      if (text !== value) onCommit(text, { field, text });
    };
  };
  const commit = (): void => {
    const save = unsaved.current;
    unsaved.current = undefined;
    save?.();
  };
  useLayoutEffect(() => commit, [field]);
  const onEnter = (input: TextField): void => {
    // Text that was refused is sent again only when asked.
    if (!unsaved.current) onInput(input.value);
    commit();
    if (leavesOnEnter) input.blur();
  };
  const onEscape = (): void => unsaved.current = undefined;
  return <Input {...rest} {...{ field, value, onInput, onEnter, onEscape }} onBlur={commit} />;
}

interface EntryProps extends TextProps {
  /** The text of a button that does what Enter does. */
  action: string;
  onEnter(text: string, typed: Typed): void;
}

/** Text that adds something, such as a keyword. Half of it means nothing, so leaving keeps it as a draft. */
export function Entry({ action, onEnter, ...rest }: EntryProps): JSX.Element {
  const field = rest.widget;
  const enter = (): void => {
    const text = drafts.peek()[field] ?? "";
    setDraft(field, undefined);
    if (text.trim()) onEnter(text.trim(), { field, text });
  };
  return (
    <div class="entry">
      <Input {...rest} field={field} value="" onEnter={enter} />
      {drafts.value[field] && (
        <button
          type="button"
          data-widget={`${field}.enter`}
          onMouseDown={(it) => it.preventDefault()}
          onClick={enter}
        >
          {action}
        </button>
      )}
    </div>
  );
}
