import { type LucideIcon, X } from "lucide-react";
import {
  cloneElement,
  type ComponentProps,
  type ReactElement,
  type ReactNode,
  useEffect,
  useId,
  useRef,
  useState,
} from "react";
import { t } from "../i18n";
import { messageOf } from "../state/session";

export function IconButton({
  icon: Icon,
  label,
  ...rest
}: { icon: LucideIcon; label: string } & ComponentProps<"button">): ReactNode {
  return (
    <button type="button" className="icon" title={label} aria-label={label} {...rest}>
      <Icon size={16} />
    </button>
  );
}

export function Button({ icon: Icon, children, ...rest }: { icon?: LucideIcon } & ComponentProps<"button">): ReactNode {
  return (
    <button type="button" {...rest}>
      {Icon && <Icon size={15} />}
      {children}
    </button>
  );
}

export function Alert({ text }: { text: string | null | undefined }): ReactNode {
  return text ? (
    <p className="alert" role="alert">
      {text}
    </p>
  ) : null;
}

interface TextProps extends Omit<ComponentProps<"input">, "onChange"> {
  onChange: (text: string) => void;
  suggestions?: readonly string[] | undefined;
}

export function TextInput({ onChange, suggestions, ...rest }: TextProps): ReactNode {
  const id = useId();
  // A table has hundreds of these.
  const [isUsed, setUsed] = useState(false);
  return (
    <>
      <input
        spellCheck={false}
        autoComplete="off"
        list={suggestions && id}
        onFocus={() => setUsed(true)}
        onChange={(event) => onChange(event.target.value)}
        {...rest}
      />
      {suggestions && (
        <datalist id={id}>
          {isUsed && [...new Set(suggestions)].map((text) => <option key={text} value={text} />)}
        </datalist>
      )}
    </>
  );
}

interface SelectProps extends Omit<ComponentProps<"select">, "onChange"> {
  value: string;
  choices: readonly (string | readonly [value: string, label: string])[];
  onChange: (value: string) => void;
}

/** A value that is not among the choices is shown too. */
export function Select({ choices, onChange, ...rest }: SelectProps): ReactNode {
  const pairs = choices.map((choice) => (typeof choice === "string" ? ([choice, choice] as const) : choice));
  return (
    <select onChange={(event) => onChange(event.target.value)} {...rest}>
      {!pairs.some(([value]) => value === rest.value) && <option>{rest.value}</option>}
      {pairs.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function Row({
  label,
  hint,
  error,
  isRequired,
  children,
}: {
  label: string;
  hint?: string;
  error?: string | undefined;
  isRequired?: boolean | undefined;
  children: ReactElement<{ "aria-label"?: string }>;
}): ReactNode {
  return (
    <div className={error ? "row invalid" : "row"}>
      <label>
        <span className={isRequired ? "required" : undefined}>{label}</span>
        {cloneElement(children, { "aria-label": label })}
      </label>
      {(error ?? hint) && <small>{error ?? hint}</small>}
    </div>
  );
}

export function Check({
  label,
  hint,
  value,
  onChange,
}: {
  label: string;
  hint?: string;
  value: boolean;
  onChange: (value: boolean) => void;
}): ReactNode {
  return (
    <div className="row check">
      <label>
        <input type="checkbox" checked={value} onChange={(event) => onChange(event.target.checked)} />
        <span>{label}</span>
      </label>
      {hint && <small>{hint}</small>}
    </div>
  );
}

export function Tabs<T extends string>({
  tabs,
  value,
  onChange,
  children,
}: {
  tabs: [T, ReactNode][];
  value: T;
  onChange: (tab: T) => void;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="tabs">
      <div role="tablist">
        {tabs.map(([tab, label]) => (
          <button key={tab} type="button" role="tab" aria-selected={tab === value} onClick={() => onChange(tab)}>
            {label}
          </button>
        ))}
      </div>
      {children}
    </div>
  );
}

interface DialogProps {
  title: string;
  isWide?: boolean;
  onClose: () => void;
  /** What its main button says and does. It closes unless that fails. */
  action?: [label: string, work: () => unknown] | undefined;
  isReady?: boolean;
  children?: ReactNode;
}

export function Dialog({ title, isWide, onClose, action, isReady = true, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [error, setError] = useState("");
  const [isBusy, setBusy] = useState(false);
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>(".body input, footer .primary")?.focus();
  }, []);
  const submit = async (): Promise<void> => {
    setBusy(true);
    try {
      await action?.[1]();
      onClose();
    } catch (failure) {
      setError(messageOf(failure));
    }
    setBusy(false);
  };
  return (
    <dialog ref={dialog} className={isWide ? "wide" : undefined} aria-label={title} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void submit();
        }}
      >
        <header>
          <h2>{title}</h2>
          <IconButton icon={X} label={t("Close")} onClick={onClose} />
        </header>
        <div className="body">{children}</div>
        <Alert text={error} />
        {action && (
          <footer>
            <Button onClick={onClose}>{t("Cancel")}</Button>
            <button className="primary" disabled={!isReady || isBusy}>
              {action[0]}
            </button>
          </footer>
        )}
      </form>
    </dialog>
  );
}

/** A bar that sets the size of the panel beside it, as a CSS variable that is remembered. */
export function Splitter({ name, edge }: { name: string; edge: "left" | "right" | "bottom" }): ReactNode {
  const key = `samovar.${name}`;
  useEffect(() => {
    document.documentElement.style.setProperty(`--${name}`, localStorage.getItem(key));
  }, [key, name]);
  return (
    <div
      className={`splitter ${edge}`}
      role="separator"
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX, clientY }) => {
        if (!currentTarget.hasPointerCapture(pointerId)) return;
        const size = `${String(Math.max({ left: clientX, right: innerWidth - clientX, bottom: innerHeight - clientY }[edge], 36))}px`;
        document.documentElement.style.setProperty(`--${name}`, size);
        localStorage.setItem(key, size);
      }}
    />
  );
}
