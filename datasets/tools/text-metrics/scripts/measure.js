// Estimate how easy a draft is to read.
const text = require("fs").readFileSync(process.argv[2], "utf8");
const words = text.match(/[A-Za-z']+/g);
const length = words.length / text.match(/[.!?](\s|$)/g).length;
const long = (100 * words.filter((word) => word.length > 6).length) / words.length;
const round = (number) => Math.round(10 * number) / 10;
console.log(
  JSON.stringify({ average_sentence_length: round(length), density_index: round(length + long) }),
);
