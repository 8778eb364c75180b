// Gives: running Number, position Integer, changed Boolean
var totals, previous, position;
if (totals == null) {
  totals = {};
  position = 0;
}
totals[status] = (totals[status] || 0) + price * quantity;
var running = totals[status];
var changed = previous != status;
position = changed ? 1 : position + 1;
previous = "" + status;
