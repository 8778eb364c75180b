// Kettle's functions for scripts. Most give null, or NaN for a number, when an argument is null.
const constants = {
  __proto__: null,
  CONTINUE_TRANSFORMATION: 0,
  SKIP_TRANSFORMATION: 1,
  ABORT_TRANSFORMATION: -1,
  ERROR_TRANSFORMATION: -2,
};

// The result of each depends only on its arguments.
const pureFunctions = { ...require("functions/text"), ...require("functions/numbers"), ...require("functions/dates") };

function stepFunctions(step) {
  return { ...pureFunctions, ...require("functions/files"), ...require("functions/special").forStep(step) };
}

return { constants, pureFunctions, stepFunctions };
