// Gives: vowels Integer, check Integer
var vowels = 0;
for (var i = 0; i < product.length; i++) {
  if ("aeiou".indexOf(product.charAt(i)) >= 0) vowels++;
}
var check = 0;
for (var rest = order_id * 1, weight = 3; rest > 0; rest = Math.floor(rest / 10), weight = 4 - weight) {
  check += (rest % 10) * weight;
}
check = (10 - (check % 10)) % 10;
