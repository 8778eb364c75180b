import { LogOut, SunMoon, X } from "lucide-react";
import { type ReactNode, useEffect, useState, useSyncExternalStore } from "react";
import { chooseLanguage, language, languages, t } from "../i18n";
import { AccountPage } from "../pages/AccountPage";
import { RunPage } from "../pages/RunPage";
import { RunsPage } from "../pages/RunsPage";
import { SchedulesPage } from "../pages/SchedulesPage";
import { keepTabs } from "../state/documents";
import { type Account, attempt, enter, leave, messageOf, notify, useSession } from "../state/session";
import { Alert, IconButton, Row, Select, TextInput } from "./controls";
import { Question } from "./questions";
import { Workbench } from "./Workbench";

const themeKey = "samovar.theme";

export function applyTheme(
  theme = localStorage.getItem(themeKey) ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"),
): void {
  document.documentElement.dataset.theme = theme;
}

function toggleTheme(): void {
  localStorage.setItem(themeKey, document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  applyTheme();
}

function watchHash(changed: () => void): () => void {
  addEventListener("hashchange", changed);
  return () => removeEventListener("hashchange", changed);
}

const LanguageSelect = (): ReactNode => (
  <Select aria-label={t("Language")} value={language} choices={Object.entries(languages)} onChange={chooseLanguage} />
);

function SignIn(): ReactNode {
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const [error, setError] = useState("");
  return (
    <form
      className="sign-in"
      onSubmit={(event) => {
        event.preventDefault();
        enter({ name, password }).catch((failure: unknown) => setError(messageOf(failure)));
      }}
    >
      <h1>
        <img src="logo.svg" alt="" width={32} />
        Samovar
      </h1>
      <Row label={t("Name")}>
        <TextInput autoFocus autoComplete="username" value={name} onChange={setName} />
      </Row>
      <Row label={t("Password")}>
        <TextInput type="password" autoComplete="current-password" value={password} onChange={setPassword} />
      </Row>
      <Alert text={error} />
      <button className="primary">{t("Sign in")}</button>
      <small>
        {t("No account yet? Open the link that the server printed, or run:")} <code>samovar account link DIR</code>
      </small>
      <LanguageSelect />
    </form>
  );
}

function Pages({ account }: { account: Account }): ReactNode {
  const [page = "", ...rest] = useSyncExternalStore(watchHash, () => location.hash)
    .slice(1)
    .split("/");
  const subject = decodeURIComponent(rest.join("/"));
  useEffect(() => keepTabs(`${account.name}.${account.folder}`), [account.name, account.folder]);
  const link = (to: string, label: string, isHere = page === to): ReactNode => (
    <a href={`#${to}`} aria-current={isHere}>
      {label}
    </a>
  );
  const pages: Record<string, ReactNode> = {
    runs: <RunsPage key={subject} document={subject} />,
    run: <RunPage key={subject} id={Number(subject)} />,
    schedules: <SchedulesPage />,
    account: <AccountPage account={account} />,
  };
  return (
    <>
      <nav>
        <strong>
          <img src="logo.svg" alt="" width={20} />
          Samovar
        </strong>
        {link("", t("Design"))}
        {link("runs", t("Runs"), page.startsWith("run"))}
        {link("schedules", t("Schedules"))}
        <span className="folder">{account.folder}</span>
        {link("account", account.name)}
        <LanguageSelect />
        <IconButton icon={SunMoon} label={t("Light or dark")} onClick={toggleTheme} />
        <IconButton icon={LogOut} label={t("Sign out")} onClick={() => attempt(leave())} />
      </nav>
      {Object.hasOwn(pages, page) ? <main className="page">{pages[page]}</main> : <Workbench />}
    </>
  );
}

export function App(): ReactNode {
  const account = useSession((state) => state.account);
  const notice = useSession((state) => state.notice);
  return (
    <>
      {account && <Pages account={account} />}
      {account === null && <SignIn />}
      <Question />
      {notice && (
        <div className="notice" role="alert">
          {notice}
          <IconButton icon={X} label={t("Close")} onClick={() => notify("")} />
        </div>
      )}
    </>
  );
}
