// Reads an answer as the notebook would, without running it: "27/(27+1)", "kl = np.log(5/3)", "(True, False)".
// Returns its numbers. Whatever it cannot read is NaN.
function pottsNumbers(text) {
  const { log, log2, log10, exp, sqrt, tanh, cosh, sinh, abs } = Math;
  const functions = new Map(Object.entries({ ln: log, log, log2, log10, exp, sqrt, tanh, cosh, sinh, abs }));
  const constants = new Map(Object.entries({ true: 1, t: 1, false: 0, f: 0, pi: Math.PI, π: Math.PI, e: Math.E }));
  const words =
    text
      .toLowerCase()
      .replace(/^\s*\w+\s*=|#.*|\b(np|numpy|math)\.(array)?/g, "")
      .replace(/[−–]/g, "-")
      .replace(/[×·]/g, "*")
      .replaceAll("÷", "/")
      .replace(/([\d.]+)\s*%/g, "($1/100)")
      .replace(/[²³]/g, (power) => `^${power.normalize("NFKC")}`)
      .replaceAll("**", "^")
      .match(/(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|\w+|\S/g) ?? [];
  const take = (...wanted) => wanted.includes(words[0]) && words.shift();
  const one = (values) => (values.length === 1 ? values[0] : NaN);

  function list(end) {
    const values = [];
    while (words.length && words[0] !== end) {
      values.push(...sum());
      take(",", ";");
    }
    return !end || take(end) ? values : [NaN];
  }
  const chain = (part, operations) => () => {
    let values = part();
    for (let sign; (sign = take(...Object.keys(operations))); ) values = [operations[sign](one(values), one(part()))];
    return values;
  };
  const product = chain(power, { "*": (a, b) => a * b, "/": (a, b) => a / b });
  const sum = chain(product, { "+": (a, b) => a + b, "-": (a, b) => a - b });
  function power() {
    const sign = take("-", "+");
    if (sign) return [Number(`${sign}1`) * one(power())];
    const values = atom();
    return take("^") ? [one(values) ** one(power())] : values;
  }
  function atom() {
    const word = words.shift();
    if (word === "(" || word === "[") return list(word === "(" ? ")" : "]");
    if (functions.has(word) && words[0] === "(") return [functions.get(word)(one(atom()))];
    return [constants.get(word) ?? Number(word)];
  }
  return list();
}
