// Gives: masked String, stem String, is_open Boolean
var masked = replace(product, "[aeiou]+", "*");
var parts = /^([A-Z][a-z]{2})(.*)$/.exec(product);
var stem = parts == null ? "" : parts[1];
var is_open = isRegExp(status, "new|paid") > 0;
