// Gives: due Date, period String, age Integer, season Integer
var due = dateAdd(order_date, "m", 1);
if (!isWorkingDay(due)) due = getNextWorkingDay(due);
var period = date2str(order_date, "yyyy-MM");
var age = dateDiff(order_date, str2date("2027-01-01", "yyyy-MM-dd"), "d");
var season = quarter(order_date);
