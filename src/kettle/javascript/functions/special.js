// The functions that use the step or reach outside the run.
const rhino = require("rhino");
const { logLevels } = require("kettle_objects");
const { javaValueOf } = require("java/objects");
const { remembering } = require("slots");
const { rowsOf } = require("wire");

// As Scope in the host.
const scopes = new Map(Object.entries({ p: 0, g: 1, r: 2, s: 3 }));
const levelLetters = { b: "Basic", d: "Debug", l: "Detailed", e: "Error", m: "Minimal", r: "Rowlevel" };

function variableFunctions() {
  return {
    getVariable: (name, fallback) => host.variable(`${name}`) ?? `${fallback}`,
    getEnvironmentVar: (name) => host.variable(`${name}`) ?? host.property(`${name}`) ?? "",
    setEnvironmentVar: (name, value) => void host.setProperty(`${name}`, `${value}`),
    setVariable(name, value, scope) {
      if (!scopes.has(`${scope}`))
        throw new Error(`setVariable: the scope ${JSON.stringify(`${scope}`)} is not s, r, p or g`);
      host.setVariable(`${name}`, `${value}`);
      host.publishVariable(`${name}`, `${value}`, scopes.get(`${scope}`));
    },
  };
}

function logFunctions() {
  const shownLevels = new Map(
    Object.entries(levelLetters)
      .map(([letter, name]) => [letter, logLevels[name]])
      .filter(([, level]) => host.logShows(level)),
  );
  const print = (...parts) => void host.log(logLevels.Minimal, parts.map(String).join(""));
  return {
    print,
    println: print,
    // It shows a dialog only in Spoon.
    Alert: () => "",
    writeToLog(...given) {
      const level = shownLevels.get(given.length === 1 ? "d" : `${given[0]}`.toLowerCase());
      if (level !== undefined && given.at(-1) != null) host.log(level, `${given.at(-1)}`);
    },
  };
}

function loadingFunctions(step) {
  const tabs = remembering((name) => {
    const tab = step.program.libraries.find((library) => library.name === name);
    if (tab) return rhino.prepare(tab);
    host.log(logLevels.Basic, `LoadScriptFromTab: there is no valid script called "${name}"`);
    return () => {};
  });
  const files = remembering((name) =>
    rhino.prepare(JSON.parse(host.compile(name, host.decode(host.readFile(name), "")))),
  );
  const runEach =
    (scripts) =>
    (...names) =>
      names.forEach((name) => scripts(`${name}`)());
  return { LoadScriptFromTab: runEach(tabs), LoadScriptFile: runEach(files) };
}

function fireToDB(connection, sql) {
  const table = host.query(`${connection}`, `${sql}`);
  return rowsOf(table).map((row) => row.map((value, i) => javaValueOf(value, table.fields[i].type)));
}

function resolveIP(name, kind) {
  const result = host.lookUp(`${name}`, `${kind}` === "IP");
  return result === "" || result === `${name}` ? "-" : result;
}

function forStep(step) {
  const counts = { r: "linesRead", w: "linesWritten", e: "rejected" };
  return {
    ...variableFunctions(),
    ...logFunctions(),
    ...loadingFunctions(step),
    fireToDB,
    resolveIP,
    execProcess: (command) => host.execute(`${command}`.trim().split(/\s+/)),
    sendMail: (server, from, to, subject, text) =>
      void host.sendMail(`${server}`, `${from}`, `${to}`, `${subject}`, `${text}`),
    getTransformationName: () => host.describeRun(0).name,
    getProcessCount: (kind) => step[counts[`${kind}`.toLowerCase()]] ?? 0,
    getInputRowMeta: () => step.inputMeta,
    getOutputRowMeta: () => step.outputMeta,
    putRow: (row) => step.putRow(row),
    createRowCopy(size) {
      const copy = step.row.slice();
      while (copy.length < size) copy.push(null);
      return copy;
    },
  };
}

return { forStep };
