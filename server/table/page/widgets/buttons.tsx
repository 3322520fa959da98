import type { ComponentChildren, JSX } from "preact";

interface ButtonProps {
  /** The id by which an agent clicks it. */
  widget: string;
  /** Its accessible name, when its content is not one. */
  name?: string;
  pressed?: boolean;
  expanded?: boolean;
  disabled?: boolean;
  /** Each click of a double click counts. Otherwise the second would undo the first, or hit what took its place. */
  repeats?: boolean;
  class?: string;
  onClick(): void;
  children?: ComponentChildren;
}

export function Button({ widget, name, pressed, expanded, repeats, onClick, ...rest }: ButtonProps): JSX.Element {
  return (
    <button
      type="button"
      data-widget={widget}
      aria-label={name}
      title={name}
      aria-pressed={pressed}
      aria-expanded={expanded}
      onClick={({ detail: clicks, currentTarget }) => {
        // A later Enter must not press it again.
        if (clicks > 0) currentTarget.blur();
        if (clicks < 2 || repeats) onClick();
      }}
      {...rest}
    />
  );
}

interface ChoiceProps<Value> {
  widget: string;
  name: string;
  options: Record<string, string>;
  value: Value;
  onChange(value: Value): void;
}

/** A row of buttons of which one is pressed. An agent could not open a native drop-down. */
export function Choice<Value extends string>(
  { widget, name, options, value, onChange }: ChoiceProps<Value>,
): JSX.Element {
  return (
    <div class="choice" role="group" aria-label={name}>
      {Object.entries(options).map(([option, text]) => (
        <Button
          key={option}
          widget={`${widget}.${option}`}
          pressed={option === value}
          onClick={() => onChange(option as Value)}
        >
          {text}
        </Button>
      ))}
    </div>
  );
}
