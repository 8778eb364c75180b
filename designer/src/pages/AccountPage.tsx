import { KeyRound, Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call, type Role } from "../api";
import { t, timeText } from "../i18n";
import { Button, Dialog, IconButton, Row, Select, TextInput } from "../shell/controls";
import { askText, confirmed, showDialog } from "../shell/questions";
import { useGet } from "../state/requests";
import { type Account, attempt, enter, roles } from "../state/session";

const accountPath = (name: string): string => `accounts/${encodeURIComponent(name)}`;

function AccountDialog({ old, onClose }: { old: { name: string; role: Role }; onClose: () => void }): ReactNode {
  const [name, setName] = useState(old.name);
  const [role, setRole] = useState<string>(old.role);
  const [password, setPassword] = useState("");
  return (
    <Dialog
      title={t("Account")}
      onClose={onClose}
      isReady={name !== "" && (old.name !== "" || password !== "")}
      action={[t("Save"), () => call("PUT", accountPath(name), { role, password: password || undefined })]}
    >
      <Row label={t("Name")}>
        <TextInput value={name} disabled={old.name !== ""} onChange={setName} />
      </Row>
      <Row
        label={t("Role")}
        hint={t("A viewer looks, an operator also starts runs, and an editor can run any command.")}
      >
        <Select value={role} choices={roles.map((one) => [one, t(one)] as const)} onChange={setRole} />
      </Row>
      <Row label={t("Password")}>
        <TextInput
          type="password"
          autoComplete="new-password"
          placeholder={old.name && t("Unchanged")}
          value={password}
          onChange={setPassword}
        />
      </Row>
    </Dialog>
  );
}

function PasswordDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const [old, setOld] = useState("");
  const [password, setPassword] = useState("");
  return (
    <Dialog
      title={t("Change password")}
      onClose={onClose}
      action={[t("Save"), () => call("PUT", "password", { old, password }).then(() => enter({ name, password }))]}
    >
      <Row label={t("Password")}>
        <TextInput type="password" autoComplete="current-password" value={old} onChange={setOld} />
      </Row>
      <Row label={t("New password")}>
        <TextInput type="password" autoComplete="new-password" value={password} onChange={setPassword} />
      </Row>
    </Dialog>
  );
}

function Tokens(): ReactNode {
  const { data = [], reload } =
    useGet<{ id: number; account: string; label: string; role: Role; created: number }[]>("tokens");
  const [fresh, setFresh] = useState("");
  const take = async (label: string): Promise<void> => {
    setFresh((await call<{ token: string }>("POST", "tokens", { label })).token);
    reload();
  };
  return (
    <>
      <header>
        <h2>{t("API tokens")}</h2>
        <Button
          icon={Plus}
          onClick={() => askText({ title: t("New token"), label: t("What it is for"), button: t("Create"), take })}
        >
          {t("New token")}
        </Button>
      </header>
      {fresh && (
        <p className="question">
          {t("Copy it now. It is not shown again.")} <code>{fresh}</code>
        </p>
      )}
      <table className="list">
        <tbody>
          {data.map(({ id, account, label, role, created }) => (
            <tr key={id}>
              <td>
                <b>{label}</b>
              </td>
              <td>{account}</td>
              <td>{t(role)}</td>
              <td>{timeText(created)}</td>
              <td className="tools">
                <IconButton
                  icon={Trash2}
                  label={t("Revoke")}
                  onClick={() => attempt(call("DELETE", `tokens/${String(id)}`).then(reload))}
                />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

function Administration(): ReactNode {
  const { data = [], reload } = useGet<{ name: string; role: Role }[]>("accounts");
  const trail =
    useGet<
      { id: number; time: number; account: string; address: string; action: string; subject: string; status: number }[]
    >("audit", { every: 3000 }).data ?? [];
  const change = (old: { name: string; role: Role }): void =>
    void showDialog((close) => <AccountDialog old={old} onClose={close} />).then(reload);
  const remove = async (name: string): Promise<unknown> =>
    (await confirmed(t("Remove the account {0}?", name), t("Remove"))) &&
    call("DELETE", accountPath(name)).then(reload);
  return (
    <>
      <header>
        <h2>{t("Accounts")}</h2>
        <Button icon={Plus} onClick={() => change({ name: "", role: "viewer" })}>
          {t("New account")}
        </Button>
      </header>
      <table className="list">
        <tbody>
          {data.map((one) => (
            <tr key={one.name}>
              <td>
                <b>{one.name}</b>
              </td>
              <td>{t(one.role)}</td>
              <td className="tools">
                <IconButton icon={Pencil} label={t("Edit")} onClick={() => change(one)} />
                <IconButton icon={Trash2} label={t("Remove")} onClick={() => attempt(remove(one.name))} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <h2>{t("Audit trail")}</h2>
      <table className="list">
        <tbody>
          {trail.map(({ id, time, account, address, action, subject, status }) => (
            <tr key={id}>
              <td>{timeText(time)}</td>
              <td>{account}</td>
              <td>{address}</td>
              <td>
                <code>{action}</code>
              </td>
              <td>{subject}</td>
              <td className={status >= 400 ? "cause" : undefined}>{status}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

export function AccountPage({ account: { name, role } }: { account: Account }): ReactNode {
  return (
    <>
      <header>
        <h1>
          {name} <small>{t(role)}</small>
        </h1>
        <Button
          icon={KeyRound}
          onClick={() => void showDialog((close) => <PasswordDialog name={name} onClose={close} />)}
        >
          {t("Change password")}
        </Button>
      </header>
      <Tokens />
      {role === "admin" && <Administration />}
    </>
  );
}
