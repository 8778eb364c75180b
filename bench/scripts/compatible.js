// Gives, in compatibility mode: amount Number, code String, due Date
var amount = price.getNumber() * quantity.getInteger();
var code = product.Clone().substr(0, 3).upper().getString() + "-" + status.getString();
var due = order_date.Clone().add_days(30).getDate();
if (status.getString().equals("returned")) price.setValue(-price.getNumber());
