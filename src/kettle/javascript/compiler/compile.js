// What compiler.cpp calls. Each function gives a result or `{problem, isUnsupported}`.
const { Problem, declaredIn, parse } = require("compiler/syntax");
const { asFunction, asProgram } = require("compiler/translate");
const { Usage } = require("compiler/usage");
const { isStateless } = require("compiler/state");
const { lower } = require("compiler/lower");
const { describeClass } = require("java/classes");
const { jobMethods, resultMethods, stepMethods } = require("kettle_objects");

const [library, transform, start, end] = [0, 1, 2, 3];
const wholeRowNames = ["row", "createRowCopy", "putRow", "_step_"];
const effectNames = `appendToFile copyFile createFolder deleteFile execProcess fireToDB moveFile sendMail touch
  LoadScriptFile`.split(/\s+/);

function reporting(compile) {
  return (...parameters) => {
    try {
      return compile(...parameters);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      return { problem: error.message, isUnsupported: error.isUnsupported };
    }
  };
}

// Kettle ignores a tab that it cannot load, and users keep notes in tabs.
function loadedTabs(tabs, scripts) {
  if (!scripts.some(({ source }) => source.includes("LoadScriptFromTab"))) return [];
  const isNamed = (tab) => tabs.some(({ source }) => source.includes(tab.name));
  return tabs
    .filter((tab) => tab.role === library && isNamed(tab))
    .flatMap((tab) => {
      try {
        return parse(tab);
      } catch {
        return [];
      }
    });
}

// The columns that the script fills, each from a variable or from the field's own object.
function writtenColumns(request, fields, seesWholeRows) {
  const written = new Map();
  const add = (column, source) => written.set(column, { ...request.outputFields[column], column, ...source });
  if (seesWholeRows) request.inputFields.forEach((_, column) => add(column, {}));
  for (const { column, mayChange } of fields) if (mayChange) add(column, {});
  for (const { column, variable } of request.outputs) {
    // Kettle copies the Values back last, over what "replace" has put there.
    const keepsValue =
      request.isCompatible &&
      fields.some((field) => field.column === column && field.type === request.outputFields[column].type);
    add(column, keepsValue ? {} : { variable });
  }
  return [...written.values()].sort((a, b) => a.column - b.column);
}

function compileStep(request) {
  const { tabs, inputFields, isCompatible } = request;
  const [main, first, last] = [transform, start, end].map((role) =>
    parse(tabs.findLast((tab) => tab.role === role) ?? { name: "", source: "" }),
  );
  const libraries = loadedTabs(tabs, [main, first, last]);
  const scripts = [first, main, last, ...libraries];

  // Kettle offers a field if its name is anywhere in the script's text.
  const all = inputFields.map((field, column) => ({ ...field, column }));
  const named = all.filter(({ name }) => main.source.includes(name));
  const usage = new Usage(
    scripts,
    named.map(({ name }) => name),
    new Map([["_step_", stepMethods()]]),
  );
  const uses = (name) => usage.names.has(name);
  const taken = request.outputs.map(({ variable }) => variable);
  const fields = all
    .filter(
      (field) =>
        taken.includes(field.name) || (named.includes(field) && (uses(field.name) || usage.isDynamic || isCompatible)),
    )
    .map((field) => ({
      ...field,
      isObject: usage.isDynamic || usage.needsObject.has(field.name),
      // A date is the row's own object, so its setters change the row.
      mayChange:
        (isCompatible || (field.type === "date" && usage.maySetDates)) &&
        (usage.isDynamic || usage.mayChange.has(field.name)),
    }));

  const seesWholeRows = usage.isDynamic || wholeRowNames.some(uses);
  const written = writtenColumns(request, fields, seesWholeRows);
  const hasOutsideClass =
    usage.realClasses.size > 0 || [...usage.classes].some((name) => describeClass(name).$reachesOutside);
  const hasOnlyMain = scripts.every((script) => script === main || script.tree.body.length === 0);
  const status = uses("trans_Status") ? ["trans_Status"] : [];
  const stateless =
    hasOnlyMain &&
    !seesWholeRows &&
    !hasOutsideClass &&
    !usage.mayAbort &&
    isStateless(
      main.tree,
      fields.map(({ name }) => name),
      [...taken, ...status],
      usage.targets,
    );
  const program = {
    ...request,
    tabs: undefined,
    scripts: [main, first, last].map(asFunction),
    libraries: libraries.map(asFunction),
    declared: [...scripts.flatMap(({ tree }) => declaredIn(tree)), ...fields.map(({ name }) => name).filter(uses)],
    ...usage.globals(),
    fields,
    written,
    seesWholeRows,
  };
  return {
    program: JSON.stringify(program),
    realClasses: [...usage.realClasses],
    read: (seesWholeRows ? all : fields).map(({ column }) => column),
    written: written.map(({ column }) => column),
    isStateless: stateless,
    seesWholeRows,
    hasEffects: effectNames.some(uses) || [...usage.classes].some((name) => describeClass(name).$writes),
    lowered: stateless && !isCompatible ? lower(main.tree, fields, written, usage.targets) : null,
  };
}

function compileEntry(source) {
  const script = parse({ name: "", source });
  const usage = new Usage(
    [script],
    [],
    new Map([
      ["parent_job", jobMethods()],
      ["previous_result", resultMethods()],
    ]),
  );
  return {
    program: JSON.stringify({ source: asProgram(script), ...usage.globals() }),
    realClasses: [...usage.realClasses],
  };
}

function compileLoaded(name, source) {
  return { program: JSON.stringify(asFunction(parse({ name, source }))) };
}

return {
  compileStep: reporting(compileStep),
  compileEntry: reporting(compileEntry),
  compileLoaded: reporting(compileLoaded),
};
