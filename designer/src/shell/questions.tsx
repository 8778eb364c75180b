import { type ReactNode, useState } from "react";
import { create } from "zustand";
import { Dialog, Row, TextInput } from "./controls";

const useQuestion = create<{ dialog: ReactNode }>(() => ({ dialog: null }));

export function Question(): ReactNode {
  return useQuestion((state) => state.dialog);
}

/** Shows a dialog until it calls `close`. */
export function showDialog(make: (close: () => void) => ReactNode): Promise<void> {
  return new Promise((resolve) => {
    const close = (): void => {
      useQuestion.setState({ dialog: null });
      resolve();
    };
    useQuestion.setState({ dialog: make(close) });
  });
}

export async function confirmed(question: string, label: string): Promise<boolean> {
  const answer = { isYes: false };
  await showDialog((close) => (
    <Dialog title={label} onClose={close} action={[label, () => (answer.isYes = true)]}>
      <p>{question}</p>
    </Dialog>
  ));
  return answer.isYes;
}

interface TextQuestion {
  title: string;
  label: string;
  button: string;
  initial?: string;
  take: (text: string) => Promise<void>;
}

function TextDialog({
  title,
  label,
  button,
  initial = "",
  take,
  onClose,
}: TextQuestion & { onClose: () => void }): ReactNode {
  const [text, setText] = useState(initial);
  return (
    <Dialog title={title} onClose={onClose} isReady={text.trim() !== ""} action={[button, () => take(text.trim())]}>
      <Row label={label}>
        <TextInput value={text} onChange={setText} />
      </Row>
    </Dialog>
  );
}

export function askText(question: TextQuestion): void {
  void showDialog((close) => <TextDialog {...question} onClose={close} />);
}
